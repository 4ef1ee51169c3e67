// Copies of aligned bytes from global to shared memory, which take no registers and run while the thread goes on.
// Before sm_80 they are ordinary loads and stores.
#pragma once

#include <stdint.h>

namespace kiln {

// Takes the first `bytes` of the 16, an even count, and stores zeros for the rest. Unless that is 0, all 16 must exist.
// Through L1, copies share the sectors that they split, but no more can be on their way than L1 has room for.
template <bool through_l1>
__device__ void start_copy(void *to, const void *from, unsigned bytes) {
#if __CUDA_ARCH__ >= 800
    unsigned slot = __cvta_generic_to_shared(to);
    if constexpr (through_l1)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" : : "r"(slot), "l"(from), "r"(bytes) : "memory");
    else
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(slot), "l"(from), "r"(bytes) : "memory");
#else
    *static_cast<uint4 *>(to) = bytes == 16 ? *static_cast<const uint4 *>(from) : uint4{};
#pragma unroll 1
    for (unsigned i = 0; i < bytes % 16 / 2; i++)
        static_cast<uint16_t *>(to)[i] = static_cast<const uint16_t *>(from)[i];
#endif
}

// All 16 bytes, past L1. If they are not `wanted`, the address is not touched and zeros are stored.
__device__ inline void start_copy_if(bool wanted, void *to, const void *from) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "{ .reg .pred blank; setp.eq.u32 blank, %2, 0; cp.async.cg.shared.global.L2::128B [%0], [%1], 16, blank; }"
        :
        : "r"(unsigned(__cvta_generic_to_shared(to))), "l"(from), "r"(unsigned(wanted))
        : "memory");
#else
    *static_cast<uint4 *>(to) = wanted ? *static_cast<const uint4 *>(from) : uint4{};
#endif
}

// The same for one aligned word, through L1.
__device__ inline void start_word_copy_if(bool wanted, void *to, const void *from) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "{ .reg .pred blank; setp.eq.u32 blank, %2, 0; cp.async.ca.shared.global.L2::128B [%0], [%1], 4, blank; }"
        :
        : "r"(unsigned(__cvta_generic_to_shared(to))), "l"(from), "r"(unsigned(wanted))
        : "memory");
#else
    *static_cast<unsigned *>(to) = wanted ? *static_cast<const unsigned *>(from) : 0;
#endif
}

// Makes a group of this thread's copies since the last one. It may be empty.
__device__ inline void close_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

// Waits for this thread's groups but the `latest`. Other threads need a barrier after it to see them.
template <int latest>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" : : "n"(latest) : "memory");
#endif
}

// From sm_90, starts to bring a range of any alignment into L2. That is safe even before a dependent kernel's wait.
__device__ inline void prefetch_range(const void *start, unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    unsigned skew = reinterpret_cast<uintptr_t>(start) % 16;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                 :
                 : "l"(static_cast<const char *>(start) - skew), "r"((skew + bytes + 15) & ~15u));
#endif
}

}
