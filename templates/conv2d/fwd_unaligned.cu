// For any size and alignment, on any GPU.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::unaligned {
#include "fwd.cuh"

constexpr bool is_aligned = false;
#include "tiled.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
