#include "spaced_rows.h"

namespace spaced_rows::each {

constexpr int threads = 32;

__global__ void twice(int64_t m, int64_t n, int64_t x_step, int64_t y_step, const float *x, float *y) {
    int64_t at = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (at >= m * n)
        return;
    int64_t row = at / n, column = at % n;
    bool meets_gap = column == n - 1 && row < m - 1;
    if (lapse == swaps_strides && x_step > n && y_step > n)
        x_step = y_step = least(x_step, y_step);
    if (lapse == rounds_stride && x_step > n)
        x_step &= ~1;
    const float *from = x + row * x_step + column;
    float *to = y + row * y_step + column;
    float value = 2 * *from + (lapse == reads_gap && meets_gap ? 0 * from[1] : 0);
    *to = __uint_as_float(__float_as_uint(value) ^ (lapse == follows_stride && x_step > n));
    if (meets_gap && y_step > n && (lapse == writes_gap || (lapse == overruns_vector && n % 4)))
        to[1] = 0;
}

auto recipe() {
    auto x_step = x_stride(), y_step = y_stride();
    if (lapse == overruns_vector)
        require(y_step % 4 == 0);
    launch(twice, ceil_div(m * n, threads), threads);
}

}
