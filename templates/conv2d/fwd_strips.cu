// For depthwise layers and narrow groups, by fused multiply-adds.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::strips {
#include "fwd.cuh"

#include "strips.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
