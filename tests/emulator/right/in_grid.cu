// Each block copies its row to the workspace, and another block adds it up.
#include "right.h"
#include <kiln/grid.cuh>

namespace right::in_grid {

__global__ void clear(unsigned *arrived) { *arrived = 0; }

__global__ void add(const int *x, int *y, int *copies, unsigned *arrived) {
    __shared__ unsigned place, next; // which must survive the other blocks' turns
    copies[blockIdx.x * threads + threadIdx.x] = x[blockIdx.x * threads + threadIdx.x];
    if (threadIdx.x == 0)
        next = (blockIdx.x + 1) % rows;

    if (way == by_grid_barrier) {
        grid_sync();
    } else {
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            place = atomicAdd(arrived, 1);
            while (way == by_polling && *static_cast<volatile unsigned *>(arrived) < rows) {
            }
            __threadfence();
        }
        __syncthreads();
    }

    for (unsigned row = 0; row < rows; row++) {
        if (way == by_last_block ? place != rows - 1 : row != next)
            continue;
        int sum = 0;
        for (int i = 0; i < threads; i++)
            sum += copies[row * threads + i];
        y[row * threads + threadIdx.x] = sum;
    }
}

auto recipe() {
    require(way >= by_last_block);
    Workspace copies{i32, {rows, threads}}, arrived{u32, {1}};
    launch(clear, 1, 1);
    if (way == by_last_block)
        launch(add, rows, threads);
    else
        launch(add, rows, threads, cooperative);
}

}
