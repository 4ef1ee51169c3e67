#include "ops.h"

namespace overrun::wrong {
__global__ void shift(const float *x, float *y) { y[threadIdx.x + 1] = x[threadIdx.x]; }

auto recipe() { launch(shift, 1, n); }
}
