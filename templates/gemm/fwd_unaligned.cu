// The same bits for any size, stride and alignment, on any GPU.
#include "gemm_fwd.h"
#include "product/primitives.cuh"

namespace gemm_fwd::unaligned {
#include "fwd.cuh"

constexpr bool is_aligned = false;
#include "tiled.cuh"

auto recipe() { launch_product(x, weight, y, residual); }
}
