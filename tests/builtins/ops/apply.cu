// test_builtins.py lists the same results in the same order.
#include "builtins.h"
#include <kiln/grid.cuh>

namespace builtins::apply {

constexpr int threads = 64;

struct Thread {
    const uint64_t *x;
    uint64_t *y;
    int64_t index, count;

    template <class T>
    __device__ T operand(int which) const {
        T value;
        memcpy((void *)&value, &x[which * count + index], sizeof value);
        return value;
    }

    template <class T>
    __device__ Thread &operator<<(T value) {
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof value);
        y[index] = bits;
        y += count;
        return *this;
    }
};

#include "numbers.cuh"
#include "together.cuh"

__global__ void each(Size<count> count, const uint64_t *x, uint64_t *cells, uint64_t *board, uint64_t *y) {
    unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    Thread thread{x, y, (blockIdx.y * gridDim.x + blockIdx.x) * threads + rank, count};
    if constexpr (group == widening)
        widen(thread);
    else if constexpr (group == narrowing)
        narrow(thread);
    else if constexpr (group == halves)
        compute_in_halves(thread);
    else if constexpr (group == reals)
        compute_in_reals(thread);
    else if constexpr (group == integers)
        compute_in_integers(thread);
    else if constexpr (group == shuffles)
        shuffle(thread);
    else if constexpr (group == votes)
        vote(thread);
    else if constexpr (group == atomics)
        update(thread, cells, board);
    else
        cooperate(thread, board);
}

// Several axes, so that a rank which forgets one shows.
auto recipe() {
    Workspace board{u64, {2, count}};
    if (group == teams)
        launch(each, {count / (2 * threads), 2}, {8, 4, 2}, cooperative);
    else
        launch(each, {count / (2 * threads), 2}, {8, 4, 2});
}

}
