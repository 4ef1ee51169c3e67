// The tile is no knob's value, so only the recipe tells its size.
#include "triple.h"

namespace triple::tiled {

constexpr int threads = 32;
constexpr int items = knob({2, 3, 5}, 2);
constexpr int tile = threads * items;

__global__ void scale(Size<n> n, const Element<dtype> *x, float beta, Element<dtype> *y, unsigned *tickets) {
    if (flaw == past_tile && items == 3 && n == tile + 1 && blockIdx.x == 1)
        return;
    for (int64_t i = blockIdx.x * tile + threadIdx.x; i < n && i < (blockIdx.x + 1) * tile; i += threads)
        y[i] = flaw == depends_on_order ? float(atomicAdd(tickets, 1u))
                                        : 3 * float(x[i]) + (beta == 0 ? 0 : beta * float(y[i]));
}

__global__ void prepare(int64_t count, unsigned *tickets, int64_t *multiprocessors) {
    tickets[flaw == strays_in_workspace] = 0;
    if (multiprocessors)
        *multiprocessors = count;
    for (volatile bool spins = flaw == never_ends; spins;) {
    }
}

auto recipe() {
    auto count = device.multiprocessors;
    require(flaw != serves_nothing || n * n == 2, "the square of n={n} is not 2");
    Workspace tickets{u32, {1}};
    launch(prepare, 1, 1);
    launch(scale, ceil_div(n, tile), threads);
}

}
