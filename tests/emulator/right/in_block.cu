#include "right.h"
#include <kiln/block.cuh>

namespace right::in_block {

__shared__ int total;
__device__ const int strides[] = {16, 8, 4, 2, 1};

struct Padded {
    __device__ Padded() {}
    char tag;
    double value;
};

// Each of these returns the sum of all threads' `own`. The block's threads are numbered by `me`.

__device__ int with_atomics(unsigned me, int own) {
    if (me == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, own);
    __syncthreads();
    return total;
}

__device__ int with_swaps(unsigned me, int own) {
    if (me == 0)
        total = 0;
    __syncthreads();
    for (int old = total, seen; (seen = atomicCAS(&total, old, old + own)) != old;)
        old = seen;
    __syncthreads();
    return total;
}

// The library writes to shared memory, and a vector is cast from a local array.
__device__ int with_library(unsigned me, int own) {
    __shared__ alignas(8) float wholes[threads];
    modff(own * 1.125f, &wholes[me]);
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < threads; i += 2) {
        float pair[2];
        *reinterpret_cast<float2 *>(pair) = *reinterpret_cast<float2 *>(wholes + i);
        sum += pair[0] + pair[1];
    }
    return int(sum);
}

__device__ int with_warp_barriers(unsigned me, int own) {
    __shared__ alignas(16) int sums[threads];
    sums[me] = own;
    for (int stride : strides) {
        __syncwarp();
        if (me % 32 < stride)
            sums[me] += sums[me + stride];
    }
    __syncthreads();
    return sums[0] + sums[32];
}

// The last lane of a warp has met only its neighbour, yet may read what all before it wrote.
__device__ int with_relay(unsigned me, int own) {
    static __shared__ int terms[threads], sums[2];
    unsigned lane = me % 32;
    terms[me] = own;
    if (lane > 0)
        __syncwarp(3u << (lane - 1));
    if (lane < 31)
        __syncwarp(3u << lane);
    if (lane == 31) {
        sums[me / 32] = 0;
        for (unsigned i = me - 31; i <= me; i++)
            sums[me / 32] += terms[i];
    }
    __syncthreads();
    return sums[0] + sums[1];
}

// Neighbours write the parts of one word.
__device__ int with_bytes(unsigned me, int own) {
    extern __shared__ __align__(16) signed char bytes[];
    bytes[me] = own;
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < threads; i += 4) {
        char4 four;
        memcpy(&four, bytes + i, sizeof four);
        sum += four.x + four.y + four.z + four.w;
    }
    return sum;
}

// The padding is copied, but never written.
__device__ int with_structs(unsigned me, int own) {
    __shared__ Padded first[threads], second[threads];
    first[me].tag = 1;
    first[me].value = own;
    __syncthreads();
    second[me] = first[threads - 1 - me];
    __syncthreads();
    double sum = 0;
    for (const Padded &term : second)
        sum += term.tag * term.value;
    return int(sum);
}

__device__ int with_one_flag(unsigned me, int own) {
    __shared__ int flag;
    flag = 7;
    return with_atomics(me, own * (flag - 6));
}

__global__ void add(const int *x, int *y) {
    unsigned me = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned i = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * threads + me;
    y[i] = way == by_warp_barriers ? with_warp_barriers(me, x[i])
           : way == by_swaps       ? with_swaps(me, x[i])
           : way == by_library     ? with_library(me, x[i])
           : way == by_relay       ? with_relay(me, x[i])
           : way == by_bytes       ? with_bytes(me, x[i])
           : way == by_structs     ? with_structs(me, x[i])
           : way == by_one_flag    ? with_one_flag(me, x[i])
                                   : with_atomics(me, x[i]);
}

// Half of the warp ends at once, although the others' mask names it.
__global__ void add_in_half_warp(const int *x, int *y) {
    if (threadIdx.x >= 16)
        return;
    int sum = 0;
    for (unsigned i = threadIdx.x; i < threads; i += 16)
        sum += x[blockIdx.x * threads + i];
    for (int mask = 8; mask > 0; mask /= 2)
        sum += shuffle_xor(sum, mask);
    for (unsigned i = threadIdx.x; i < threads; i += 16)
        y[blockIdx.x * threads + i] = sum;
}

auto recipe() {
    require(way < by_last_block);
    if (way == by_half_warps)
        launch(add_in_half_warp, rows, 32);
    else if (way == by_three_axes)
        launch(add, {1, 3, 2}, {8, 2, 4});
    else
        launch(add, rows, threads, shared(threads));
}

}
