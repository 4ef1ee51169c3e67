#include "dials.h"

// A million combinations, of which five serve.
namespace vast::fussy {

constexpr int a = knob({0, 1, 2, 3}, 0);
constexpr int b = knob({0, 1, 2, 3}, 0);
constexpr int c = knob({0, 1, 2, 3}, 0);
constexpr int d = knob({0, 1, 2, 3}, 0);
constexpr int e = knob({0, 1, 2, 3}, 0);
constexpr int f = knob({0, 1, 2, 3}, 0);
constexpr int g = knob({0, 1, 2, 3}, 0);
constexpr int h = knob({0, 1, 2, 3}, 0);
constexpr int i = knob({0, 1, 2, 3}, 0);
constexpr int j = knob({0, 1, 2, 3}, 0);

__global__ void work(float *y) { *y = 0; }

auto recipe() {
    auto middle = b + c + d + e + f + g + h + i;
    require((a == 0 && middle == 0) || (a == 3 && middle == 24 && j == 3));
    launch(work, 1, 1);
}

}
