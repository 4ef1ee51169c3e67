// Each block has the copy engine load its tile. The zeros are those that the engine gives beyond the map's extents.
#include "ops.h"

namespace pad::mapped {

constexpr int priority = 1;

__device__ inline void start_load(const TensorMap &view, int top, int left, unsigned tile, unsigned barrier) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
                 "fence.proxy.async.shared::cta;\n"
                 "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;\n"
                 "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%2], [%3, {%4, %5}], [%0];" ::"r"(barrier),
                 "n"(tile_rows * tile_columns * 4), "r"(tile), "l"(&view), "r"(left), "r"(top)
                 : "memory");
}

__device__ inline bool has_arrived(unsigned barrier) {
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : "r"(barrier)
                 : "memory");
    return done;
}

__global__ void copy(const __grid_constant__ TensorMap view, int32_t *y) {
    alignas(128) __shared__ int32_t tile[tile_rows][tile_columns];
    __shared__ uint64_t barrier;
    int top = blockIdx.y * tile_rows, left = blockIdx.x * tile_columns;
    if (threadIdx.x == 0 && threadIdx.y == 0)
        start_load(view, top, left, __cvta_generic_to_shared(tile), __cvta_generic_to_shared(&barrier));
    __syncthreads();
    while (!has_arrived(__cvta_generic_to_shared(&barrier))) {
    }
    y[(top + threadIdx.y) * gridDim.x * tile_columns + left + threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}

auto recipe() {
    TensorMap view{x, {rows, columns}, {columns, 1}, {tile_rows, tile_columns}};
    launch(copy, {ceil_div(columns, tile_columns), ceil_div(rows, tile_rows)}, {tile_columns, tile_rows});
}

}
