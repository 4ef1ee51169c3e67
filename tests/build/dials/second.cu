#include "dials.h"

namespace dials::second {

constexpr int step = knob({-1, 1, 2}, 0);

__global__ void work(float *y) { *y = step; }

auto recipe() { launch(work, 1, 1); }

}
