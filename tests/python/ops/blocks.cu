#include "ops.h"

namespace blocks::plain {
__global__ void fill(uint64_t value, uint64_t *y) { y[blockIdx.x] = value; }

auto recipe() { launch(fill, n * k, 1); }
}
