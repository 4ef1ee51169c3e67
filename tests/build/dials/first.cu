#include "dials.h"

namespace dials::first {

constexpr int priority = 1;
constexpr int rows = knob({8, 1, 4, 2}, 4);
constexpr int lanes = knob({32, 64}, 32);
static_assert(trial != refusing || rows != 2);
static_assert(trial != picky || rows == 8);

__global__ void work(float *y) { *y = rows; }

auto recipe() {
    require(trial != refusing || rows != 8);
    require(trial != paired || rows != 1 || lanes == 64);
    launch(work, 1, trial == refusing ? 32 * lanes : lanes);
}

}
