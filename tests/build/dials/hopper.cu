#include "dials.h"

namespace dials::hopper {

constexpr int priority = -1;
constexpr bool architecture_specific = true;

__global__ void work(float *y) { *y = 0; }

auto recipe() { launch(work, 1, 1); }

}
