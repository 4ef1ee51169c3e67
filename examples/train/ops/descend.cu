#include "descend.h"

namespace descend::by_elements {

constexpr int threads = 256;

__global__ void step(Size<n> n, const float *gradient, float rate, float *master, Element<bf16> *rounded) {
    int64_t i = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (i >= n)
        return;
    master[i] = fmaf(-rate, gradient[i], master[i]);
    if (rounded)
        rounded[i] = master[i];
}

auto recipe() { launch(step, ceil_div(n, threads), threads); }

}
