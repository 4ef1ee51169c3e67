// The twin of templates/include/kiln/grid.cuh.
#pragma once

#include <cooperative_groups.h>

namespace kiln {

// On the GPU, what `meanwhile` writes is not ordered by the barrier, and it cannot rely on other blocks' writes.
// Running it before the barrier shows the second mistake.
template <class Work>
void grid_sync(Work meanwhile) {
    __syncthreads();
    meanwhile();
    emulator_sync_grid();
}

inline void store_whole(uint4 &slot, uint4 value) { emulator_atomic_store(&slot, &value, sizeof value, false); }

inline uint4 load_whole(const uint4 &slot) {
    uint4 value;
    emulator_atomic_load(&value, &slot, sizeof value);
    return value;
}

}
