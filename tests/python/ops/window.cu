#include "ops.h"

namespace window::nothing {
__global__ void ignore(float *y) {}

auto recipe() { launch(ignore, 1, 1); }
}
