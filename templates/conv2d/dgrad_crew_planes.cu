// For TF32 in nchw, on sm_90a.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::crew_planes {
#include "dgrad.cuh"

#include "crew_planes.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
