#include "wrong.h"
#include <kiln/block.cuh>
#include <kiln/grid.cuh>

namespace wrong::waits {

__global__ void wait(float *y, unsigned *flag) {
    if (mistake == returns_before_barrier && !is_culprit())
        __syncthreads(); // returns_before_barrier
    if (mistake == splits_barrier && is_culprit())
        __syncthreads(); // splits_barrier
    else if (mistake == splits_barrier)
        __syncthreads(); // splits_barrier
    if (mistake == skips_shuffle) {
        if (!is_culprit())
            shuffle_xor(1.0f, 1); // skips_shuffle
        __syncthreads();          // skips_shuffle
    }
    if (mistake == shuffles_from_ended && !is_culprit())
        shuffle_xor(1.0f, 1); // shuffles_from_ended
    if (mistake == leaves_itself_out && is_culprit())
        __ballot_sync(0x1f, true); // leaves_itself_out
    if (mistake == skips_grid_barrier && blockIdx.x != 2)
        grid_sync(); // skips_grid_barrier

    while (mistake == loops_for_ever)
        __syncthreads();

    // Whichever block runs first waits for one that has not started.
    if (mistake == waits_for_other_block && threadIdx.x == 37) {
        atomicAdd(flag, 1);
        while (atomicAdd(flag, 0) != blocks) { // waits_for_other_block
        }
    }
}

__global__ void clear(unsigned *flag) { *flag = 0; }

auto recipe() {
    require(mistake >= returns_before_barrier && mistake < breaks_launch_bounds);
    Workspace flag{u32, {1}};
    launch(clear, 1, 1);
    if (mistake == skips_grid_barrier)
        launch(wait, blocks, threads, cooperative);
    else
        launch(wait, blocks, threads);
}

}
