#include "relu_bwd.h"

namespace relu_bwd::by_elements {

constexpr int threads = 256;

__global__ void mask(Size<n> n, const Element<bf16> *y, Element<bf16> *gradient) {
    int64_t i = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (i < n && float(y[i]) <= 0)
        gradient[i] = 0.0f;
}

auto recipe() { launch(mask, ceil_div(n, threads), threads); }

}
