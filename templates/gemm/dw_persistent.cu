// For f16 and bf16 on sm_90a: the copy engine loads, and warpgroups multiply.
#include "gemm_dw.h"
#include "product/primitives.cuh"

namespace gemm_dw::persistent {
#include "dw.cuh"

#include "persistent.cuh"
static_assert(math != tensor || slice_multiple % (most_sheets * sheet_depth) == 0);

#include "dw_recipe.cuh"
}
