// The twin of templates/include/kiln/grid.cuh.
#pragma once

#include <cooperative_groups.h>

namespace kiln {

// Between the halves a thread cannot rely on other blocks' writes, and this shows that mistake. It does not show that
// what is written there is not ordered on a GPU.
class GridBarrier {
  public:
    void arrive() { __syncthreads(); }
    void wait() { emulator_sync_grid(); }
};

inline void grid_sync() { emulator_sync_grid(); }

inline void store_whole(uint4 &slot, uint4 value) { emulator_atomic_store(&slot, &value, sizeof value, false); }

inline uint4 load_whole(const uint4 &slot) {
    uint4 value;
    emulator_atomic_load(&value, &slot, sizeof value);
    return value;
}

}
