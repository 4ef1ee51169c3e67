#include "gemm_dx.h"

namespace gemm_dx::reference {
#include "reference.cuh"

__global__ void formula(int64_t m, int64_t k, int64_t n, int64_t x_step, int64_t y_step, const Value *dy,
                        const Value *weight, Exact *dx, Wide alpha, Wide beta) {
    for_each_output(m, k, [&](int64_t row, int64_t column) {
        Exact result = weight_layout == kn ? dot(dy + row * y_step, 1, weight + column * n, 1, n)
                                           : dot(dy + row * y_step, 1, weight + column, k, n);
        blend(dx[row * x_step + column], alpha, result, beta);
    });
}

auto recipe() {
    auto x_step = x_stride(), y_step = y_stride();
    launch(formula, blocks_for(m, k), {8, 8});
}

}
