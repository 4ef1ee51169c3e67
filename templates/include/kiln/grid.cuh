// Exchanges between the blocks of a `cooperative` launch.
#pragma once

// Leaves out libcu++, which would add a second to each compilation.
#define _CG_LIMIT_INCLUDED_DEPENDENCIES
#include <cooperative_groups.h>
#include <stdint.h>

namespace kiln {

// A barrier for all threads of the grid, in two halves. What each wrote before it arrived, all can read after they have
// waited. Each half is also a barrier for the block.
class GridBarrier {
  public:
    __device__ void arrive() { token = cooperative_groups::this_grid().barrier_arrive(); }
    __device__ void wait() { cooperative_groups::this_grid().barrier_wait(unsigned(token)); }

  private:
    unsigned token = 0;
};

__device__ inline void grid_sync() { cooperative_groups::this_grid().sync(); }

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
