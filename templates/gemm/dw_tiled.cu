// For aligned operands from sm_80.
#include "gemm_dw.h"
#include "product/primitives.cuh"

namespace gemm_dw::tiled {
#include "dw.cuh"

constexpr bool is_aligned = true;
#include "tiled.cuh"

#include "dw_recipe.cuh"
}
