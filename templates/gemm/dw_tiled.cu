// For aligned operands on any GPU.
#include "gemm_dw.h"
#include "product/primitives.cuh"

namespace gemm_dw::tiled {
#include "dw.cuh"

constexpr bool is_aligned = true;
#include "tiled.cuh"

#include "dw_recipe.cuh"
}
