#include "ops.h"

namespace softmax::nothing {
__global__ void ignore(const float *x) {}

auto recipe() { launch(ignore, 1, 1); }
}
