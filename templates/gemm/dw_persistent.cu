// For f16 and bf16 on sm_90a: the copy engine loads, and warpgroups multiply.
#include "gemm_dw.h"
#include "product/primitives.cuh"

namespace gemm_dw::persistent {
#include "dw.cuh"

#include "persistent.cuh"

#include "dw_recipe.cuh"
}
