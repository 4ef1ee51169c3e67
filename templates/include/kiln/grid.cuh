// A barrier for all threads of a `cooperative` launch.
#pragma once

#include <cooperative_groups.h>

namespace kiln {

// What each thread wrote before it, all can read after it. `meanwhile` runs while the other blocks arrive.
template <class Work>
__device__ void grid_sync(Work meanwhile) {
    auto grid = cooperative_groups::this_grid();
    auto token = grid.barrier_arrive();
    meanwhile();
    grid.barrier_wait(static_cast<decltype(token) &&>(token));
}

}
