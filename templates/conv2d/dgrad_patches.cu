// For narrow groups and stems in nhwc, of f16 or bf16, from sm_80.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::patches {
#include "dgrad.cuh"

#include "patches.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
