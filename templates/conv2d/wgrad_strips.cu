// For depthwise layers and narrow groups, by fused multiply-adds.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::strips {
#include "wgrad.cuh"

#include "wgrad_strips.cuh"
}
