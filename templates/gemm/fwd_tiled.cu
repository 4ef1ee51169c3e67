// For aligned operands from sm_80.
#include "gemm_fwd.h"
#include "product/primitives.cuh"

namespace gemm_fwd::tiled {
#include "fwd.cuh"

constexpr bool is_aligned = true;
#include "tiled.cuh"

auto recipe() { launch_product(x, weight, y, residual); }
}
