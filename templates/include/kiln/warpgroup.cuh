// The products of <kiln/matrix.cuh> for four warps at once, which share a right operand in shared memory and go on
// while the tensor cores work. They exist only on sm_90a. The first warp's number must be a multiple of four.
#pragma once

#include <stdint.h>

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define KILN_ON_SM90A(...) asm volatile(__VA_ARGS__)
#else
#define KILN_ON_SM90A(...) __trap()
#endif

namespace kiln {

// b[16, 8 * groups] in pieces of 128 bytes, each with eight f16 for each of eight columns in turn. A piece's next eight
// rows lie `down` bytes on, and its next eight columns `across`. All are multiples of 16.
struct SharedOperand {
    uint64_t bits;

    __device__ SharedOperand(const void *start, unsigned down, unsigned across)
        : bits(uint64_t(across / 16) << 32 | down / 16 << 16 | unsigned(__cvta_generic_to_shared(start)) / 16 % 16384) {
    }

    __device__ SharedOperand moved(unsigned bytes) const {
        SharedOperand other = *this;
        other.bits += bytes / 16;
        return other;
    }
};

// By each thread that wrote a part of a SharedOperand, before the barrier that hands it over.
__device__ inline void publish_operand() { KILN_ON_SM90A("fence.proxy.async.shared::cta;" : : : "memory"); }

// Between writing the registers of `a` or `sums` and starting a product with them.
__device__ inline void admit_registers() { KILN_ON_SM90A("wgmma.fence.sync.aligned;" : : : "memory"); }

// Starts sums[g] += a @ b[:, 8g to 8g + 7] for three groups or four. Nothing else may touch the sums until
// `wait_for_products`.
template <int groups>
__device__ void start_multiply_add(float (&sums)[groups][4], uint4 a, SharedOperand b) {
#define KILN_SUMS(g) "+f"(sums[g][0]), "+f"(sums[g][1]), "+f"(sums[g][2]), "+f"(sums[g][3])
#define KILN_START(columns, operands, ...)                                                                             \
    KILN_ON_SM90A("wgmma.mma_async.sync.aligned.m64n" #columns                                                         \
                  "k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7" operands ", 1, 1, 1, 0;"                           \
                  : __VA_ARGS__                                                                                        \
                  : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b.bits))
    if constexpr (groups == 3)
        KILN_START(24, ", %8, %9, %10, %11}, {%12, %13, %14, %15}, %16", KILN_SUMS(0), KILN_SUMS(1), KILN_SUMS(2));
    else if constexpr (groups == 4)
        KILN_START(32, ", %8, %9, %10, %11, %12, %13, %14, %15}, {%16, %17, %18, %19}, %20", KILN_SUMS(0), KILN_SUMS(1),
                   KILN_SUMS(2), KILN_SUMS(3));
    else
        __trap();
#undef KILN_START
#undef KILN_SUMS
}

template <int groups>
__device__ void wait_for_products(float (&sums)[groups][4]) {
    KILN_ON_SM90A("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" : : : "memory");
#pragma unroll
    for (int i = 0; i < 4 * groups; i++)
        KILN_ON_SM90A("" : "+f"(sums[i / 4][i % 4]) : : "memory"); // keeps their readers after the wait
}

}

#undef KILN_ON_SM90A
