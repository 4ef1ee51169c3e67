// For aligned operands from sm_80.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::tiled {
#include "fwd.cuh"

constexpr bool is_aligned = true;
#include "tiled.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
