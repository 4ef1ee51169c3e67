// For TF32 in nchw, on sm_90a.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::crew_planes {
#include "fwd.cuh"

#include "crew_planes.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
