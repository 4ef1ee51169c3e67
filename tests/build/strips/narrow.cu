#include "strips.h"

namespace strips::narrow {

constexpr int threads = knob({32, 64}, 32);

__global__ void work(float *y) { *y = 0; }

auto recipe() { launch(work, 1, threads); }

}
