// For f16 and bf16 on sm_90a: the copy engine loads, and warpgroups multiply.
#include "gemm_dx.h"
#include "product/primitives.cuh"

namespace gemm_dx::persistent {
#include "dx.cuh"

#include "persistent.cuh"

auto recipe() { launch_product(dy, weight, dx, dx); }
}
