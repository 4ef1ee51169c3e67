// The same bits for any size, stride and alignment, on any GPU.
#include "gemm_dx.h"
#include "product/primitives.cuh"

namespace gemm_dx::unaligned {
#include "dx.cuh"

constexpr bool is_aligned = false;
#include "tiled.cuh"

auto recipe() { launch_product(dy, weight, dx, dx); }
}
