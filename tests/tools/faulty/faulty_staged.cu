// The products pass through the workspace, so that there is one to misuse. No fault reaches beyond the guard bytes.
#include "faulty.h"

namespace faulty::staged {

constexpr int threads = knob({64, 128}, 64);

__global__ void multiply(Size<n> n, const float *x, float scale, float *products) {
    int64_t i = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (i >= n)
        return;
    if (fault == assumes_alignment)
        x = reinterpret_cast<const float *>(reinterpret_cast<uintptr_t>(x) / 16 * 16);
    products[i] = scale * x[i] + (fault == dirty_workspace ? products[i] : 0);
    if (fault == changes_input && i == 3)
        const_cast<float *>(x)[i] = 7;
}

__global__ void add(Size<n> n, const float *products, const float *bias, float *y) {
    int64_t i = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (i >= n + (fault == overrun) || (fault == unwritten && i == 5))
        return;
    float sum = i < n ? products[i] + (bias && fault != ignores_bias ? bias[i] : 0) : 0;
    if (fault == wrong_value && i == 17)
        sum += 0.01f;
    if constexpr (fault == unsteady) {
        static unsigned runs;
        if (i == 0)
            sum = __uint_as_float(__float_as_uint(sum) ^ (runs++ & 1)); // well within the tolerance
    }
    y[i] = sum;
}

auto recipe() {
    Workspace products{f32, {n}};
    launch(multiply, ceil_div(n, threads), threads);
    launch(add, ceil_div(n + 1, threads), threads);
}

}
