#include "ops.h"

namespace scale_each::nothing {
__global__ void ignore(const float *x) {}

auto recipe() { launch(ignore, 1, 1); }
}
