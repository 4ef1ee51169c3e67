// The same bits for any size, stride and alignment, on any GPU.
#include "gemm_dw.h"
#include "product/primitives.cuh"

namespace gemm_dw::unaligned {
#include "dw.cuh"

constexpr bool is_aligned = false;
#include "tiled.cuh"

#include "dw_recipe.cuh"
}
