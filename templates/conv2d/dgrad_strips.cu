// For depthwise layers and narrow groups, by fused multiply-adds.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::strips {
#include "dgrad.cuh"

#include "strips.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
