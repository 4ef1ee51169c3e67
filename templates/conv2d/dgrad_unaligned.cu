// For any size and alignment, on any GPU.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::unaligned {
#include "dgrad.cuh"

constexpr bool is_aligned = false;
#include "tiled.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
