#include "launch_limits.h"

#include <inttypes.h>

#include "report.h"

static void check(uint64_t value, uint64_t most, const char *what, const char *whose_limit) {
    if (value > most)
        fault("launch limit exceeded", "it has %" PRIu64 " %s, and %s allows %" PRIu64, value, what, whose_limit, most);
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* Registers would lower this, but only ptxas knows them. */
static uint64_t most_resident_blocks(uint64_t shared) {
    uint64_t warps = (launch.threads + EMULATOR_WARP_SIZE - 1) / EMULATOR_WARP_SIZE;
    uint64_t by_threads = THREADS_PER_MULTIPROCESSOR / EMULATOR_WARP_SIZE / warps;
    uint64_t by_shared = SHARED_PER_MULTIPROCESSOR / (shared + SHARED_RESERVED_FOR_BLOCK);
    return least(least(by_threads, by_shared), BLOCKS_PER_MULTIPROCESSOR) * launch.device->multiprocessors;
}

/* libkiln has already checked each axis of the grid and the block. */
void check_limits(void) {
    uint64_t shared = launch.static_shared + launch.dynamic_shared;
    check(launch.threads, MOST_THREADS_IN_BLOCK, "threads in a block", "an sm_80");
    if (launch.kernel->most_threads > 0)
        check(launch.threads, (uint64_t)launch.kernel->most_threads, "threads in a block", "its __launch_bounds__");
    check(launch.static_shared, MOST_STATIC_SHARED, "bytes of static shared memory", "CUDA");
    check(shared, SHARED_PER_BLOCK, "bytes of shared memory", "an sm_80");
    if (launch.cooperative)
        check((uint64_t)launch.grid.x * launch.grid.y * launch.grid.z, most_resident_blocks(shared),
              "cooperative blocks", "the room on this GPU");
}
