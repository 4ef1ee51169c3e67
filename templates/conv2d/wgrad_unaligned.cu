// For any size and alignment, on any GPU.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::unaligned {
#include "wgrad.cuh"

constexpr bool is_aligned = false;
#include "wgrad_tiled.cuh"
}
