// Sound entrants idle for a time that follows their number, on a GPU as on the emulator. Unsound ones do not, and so
// would win.
#include "race.h"

namespace race::rows {

enum Entrant {
    quick = 100,
    middling = 200,
    nearly_usual = 399,
    usual = 400,
    slow = 800,
    wrong = -1,
    wrong_without_bias = -2,
    backwards = -3,
    backwards_alone = -4, // only where m is 1
    hangs = -5,
    strays = -6,
};

constexpr int at(int place) {
    constexpr int fields[][5] = {
        {slow, middling, quick, quick, quick},                             // fair
        {slow, nearly_usual, slow, slow, slow},                            // close
        {wrong, wrong_without_bias, backwards, backwards_alone, middling}, // unfair
        {hangs, strays, middling, middling, middling},                     // deadly
        {slow, slow, slow, slow, slow},                                    // bad_start
        {wrong_without_bias, wrong, wrong, wrong, wrong},                  // all_bad
    };
    return fields[field][place];
}

constexpr int entrant = knob({at(0), at(1), at(2), at(3), at(4)}, field >= bad_start ? wrong : usual);

__global__ void add(Size<m> m, Size<k> k, const float *x, const float *bias, float *y) {
    bool reversed = entrant == backwards || (entrant == backwards_alone && m == 1);
    float sum = 0;
    for (int64_t j = 0; j < k; j++)
        sum += x[blockIdx.x * k + (reversed ? k - 1 - j : j)];
    sum *= reversed ? 1 + 0x1p-20f : 1; // lest the two orders agree by chance
    for (float turns = 0; entrant == hangs && sum > 0; turns = turns < 9 ? turns + 1 : 0)
        static_cast<volatile float *>(y)[blockIdx.x] = turns;
    sum += bias ? bias[blockIdx.x] : entrant == wrong_without_bias;
    y[entrant == strays ? int64_t(1) << 40 : blockIdx.x] = sum + (entrant == wrong);
}

__global__ void idle(const float *x, float *y) {
    float value = *x;
    for (int i = 0; i < 20 * entrant && blockIdx.x == 0; i++)
        value = fmaf(value, 0.5f, 1);
    if (value < 0)
        *y = value;
}

auto recipe() {
    launch(add, m, 1);
    if (entrant > 0 && m > 0 && k > 0)
        launch(idle, entrant, 1);
}

}
