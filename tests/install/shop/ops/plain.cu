#include "add.h"
#include <amount.h>

namespace add::plain {

constexpr int priority = 1;

__global__ void apply(const int *x, int *y) { y[blockIdx.x] = x[blockIdx.x] + AMOUNT; }

auto recipe() { launch(apply, n, 1); }

}
