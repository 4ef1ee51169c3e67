// For TF32 in nchw, from sm_80.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::planes {
#include "fwd.cuh"

#include "planes.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
