// For aligned operands from sm_80.
#include "gemm_dx.h"
#include "product/primitives.cuh"

namespace gemm_dx::tiled {
#include "dx.cuh"

constexpr bool is_aligned = true;
#include "tiled.cuh"

auto recipe() { launch_product(dy, weight, dx, dx); }
}
