// For aligned operands from sm_80.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::tiled {
#include "wgrad.cuh"

constexpr bool is_aligned = true;
#include "wgrad_tiled.cuh"
}
