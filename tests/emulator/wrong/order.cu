#include "wrong.h"

namespace wrong::order {

__device__ __align__(64) float total; // or it would fill the gap behind another variable

__global__ void exchange(const float *x, float *y) {
    __shared__ float tile[threads], spare[threads], never;
    __shared__ unsigned short halves[2];
    extern __shared__ float dynamic[];
    unsigned me = threadIdx.x, i = blockIdx.x * threads + me;
    tile[me] = 0;
    if (me == 0)
        halves[0] = 1;
    if (me != 5)
        spare[me] = dynamic[me] = 0;
    if (mistake == reads_last_blocks_shared && me == 5 && blockIdx.x != 2)
        spare[me] = 0;
    __syncthreads();

    if (mistake == reads_unwritten && is_culprit())
        y[i] = spare[5]; // reads_unwritten
    if (mistake == reads_never_written && is_culprit())
        y[i] = never; // reads_never_written
    if (mistake == reads_unwritten_dynamic && is_culprit())
        y[i] = dynamic[5]; // reads_unwritten_dynamic
    if (mistake == reads_last_blocks_shared && me == 37)
        y[i] = spare[5]; // reads_last_blocks_shared
    if (mistake == reads_unwritten_half && is_culprit())
        y[i] = halves[gridDim.y]; // reads_unwritten_half

    // In each race the culprit and thread 5, or its neighbour 36, are the two sides.
    if (mistake == reads_too_soon) {
        tile[me] = x[i]; // reads_too_soon
        if (is_culprit())
            y[i] = tile[5]; // reads_too_soon
    }
    if (mistake == overwrites_too_soon) {
        if (is_culprit())
            y[i] = tile[5]; // overwrites_too_soon
        tile[me] = x[i];    // overwrites_too_soon
    }
    if (mistake == writes_twice && blockIdx.x == 2 && me % 32 == 5)
        tile[0] = me; // writes_twice
    if (mistake == trusts_lockstep) {
        volatile float *hasty = tile;
        hasty[me] = x[i]; // trusts_lockstep
        if (is_culprit())
            y[i] = hasty[36]; // trusts_lockstep
    }
    if (mistake == races_in_variable && blockIdx.x == 2 && me % 32 == 5)
        total += x[i]; // races_in_variable
    if (mistake == trusts_fence) {
        tile[me] = x[i]; // trusts_fence
        __threadfence();
        atomicAdd(&total, 1);
        if (is_culprit())
            y[i] = tile[5]; // trusts_fence
    }
    if (mistake == syncs_half_a_warp) {
        tile[me] = x[i]; // syncs_half_a_warp
        __syncwarp(me % 2 ? 0xaaaaaaaa : 0x55555555);
        if (is_culprit())
            y[i] = tile[35] + tile[36]; // syncs_half_a_warp
    }
    if (mistake == races_in_global || mistake == races_between_blocks) {
        y[i] = x[i]; // races_in_global races_between_blocks
        if (mistake == races_between_blocks)
            __syncthreads();
        if (is_culprit())
            tile[me] = y[mistake == races_in_global ? i - 32 : 5]; // races_in_global races_between_blocks
    }
}

auto recipe() {
    require(mistake >= reads_unwritten && mistake < returns_before_barrier);
    launch(exchange, blocks, threads, shared(threads * 4));
}

}
