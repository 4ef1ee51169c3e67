// For f16 and bf16 on sm_90a: the copy engine loads, and warpgroups multiply.
#include "gemm_fwd.h"
#include "product/primitives.cuh"

namespace gemm_fwd::persistent {
#include "fwd.cuh"

#include "persistent.cuh"

auto recipe() { launch_product(x, weight, y, residual); }
}
