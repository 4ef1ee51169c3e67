#include "ops.h"

namespace weigh::nothing {
__global__ void ignore(const float *weight) {}

auto recipe() { launch(ignore, 1, 1); }
}
