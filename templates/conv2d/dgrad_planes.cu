// For TF32 in nchw, from sm_80.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::planes {
#include "dgrad.cuh"

#include "planes.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
