// Exchanges between the blocks of a `cooperative` launch.
#pragma once

// Leaves out libcu++, which would add a second to each compilation.
#define _CG_LIMIT_INCLUDED_DEPENDENCIES
#include <cooperative_groups.h>
#include <stdint.h>

namespace kiln {

// A barrier for all threads of the grid. What each wrote before it, all can read after it. `meanwhile` runs while the
// other blocks arrive.
template <class Work>
__device__ void grid_sync(Work meanwhile) {
    auto grid = cooperative_groups::this_grid();
    auto token = grid.barrier_arrive();
    meanwhile();
    grid.barrier_wait(static_cast<decltype(token) &&>(token));
}

// Sixteen bytes of global memory that other blocks see whole or not at all. With a tag in one of the four words, they
// carry a message that needs no fence.
__device__ inline void store_whole(uint4 &slot, uint4 value) {
    asm volatile("{ .reg .b64 low, high; .reg .b128 all; mov.b64 low, {%1, %2}; mov.b64 high, {%3, %4};"
                 "mov.b128 all, {low, high}; st.relaxed.gpu.global.b128 [%0], all; }"
                 :
                 : "l"(&slot), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w));
}

__device__ inline uint4 load_whole(const uint4 &slot) {
    uint4 value;
    asm volatile("{ .reg .b64 low, high; .reg .b128 all; ld.relaxed.gpu.global.b128 all, [%4];"
                 "mov.b128 {low, high}, all; mov.b64 {%0, %1}, low; mov.b64 {%2, %3}, high; }"
                 : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
                 : "l"(&slot));
    return value;
}

}
