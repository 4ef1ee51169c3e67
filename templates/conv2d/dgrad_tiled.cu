// For aligned operands from sm_80.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::tiled {
#include "dgrad.cuh"

constexpr bool is_aligned = true;
#include "tiled.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
