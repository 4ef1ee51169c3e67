#include "arrays.h"

#include "gpu.h"

static void sweep(Kernel kernel, uint64_t count, void *job) {
    enum { MOST_BLOCKS = 2048 }; /* enough to fill any GPU, and few enough that their atomics cost little */
    uint64_t blocks = (count + SWEEP_THREADS - 1) / SWEEP_THREADS;
    if (blocks)
        gpu_launch(kernel, blocks < MOST_BLOCKS ? (unsigned)blocks : MOST_BLOCKS, SWEEP_THREADS, job);
}

void fill_array(Array array, Pattern pattern) { sweep(FILL, array.count, &(FillJob){array, pattern, 0}); }

void fill_exact_array(Array array, Pattern pattern) { sweep(FILL, array.count, &(FillJob){array, pattern, 1}); }

void find_changes(Array array, Pattern pattern, uint64_t changes) {
    sweep(FIND_CHANGES, array.count, &(ChangesJob){array, pattern, changes});
}

void add_checksum(Array array, uint64_t checksum) { sweep(CHECKSUM, array.count, &(ChecksumJob){array, checksum}); }

void compare_arrays(Array array, Array reference, Pattern before, uint64_t comparison) {
    CompareJob job = {array, reference, before, comparison};
    sweep(COMPARE, array.count, &job);
    sweep(READ_WORST, array.count > 0, &job);
}

void copy_vectors(uint64_t to, uint64_t from, uint64_t vectors) {
    enum { TILE = COPY_THREADS * COPY_VECTORS_PER_THREAD };
    gpu_launch(COPY, (unsigned)((vectors + TILE - 1) / TILE), COPY_THREADS, &(CopyJob){to, from, vectors});
}
