#include "gemm_fwd.h"

namespace gemm_fwd::reference {
#include "reference.cuh"

__global__ void formula(int64_t m, int64_t k, int64_t n, int64_t x_step, int64_t y_step, const Value *x,
                        const Value *weight, const Element<param_dtype> *bias, const Element<out_dtype> *residual,
                        Exact *y, Wide alpha, Wide beta, Wide slope) {
    for_each_output(m, n, [&](int64_t row, int64_t column) {
        double start = bias ? double(bias[column]) : 0;
        Exact result = weight_layout == kn ? dot(x + row * x_step, 1, weight + column, n, k, start)
                                           : dot(x + row * x_step, 1, weight + column * k, 1, k, start);
        int64_t at = row * y_step + column;
        blend(y[at], alpha, result, beta);
        add_and_activate<act>(y[at], residual ? double(residual[at]) : 0, slope);
    });
}

auto recipe() {
    auto x_step = x_stride(), y_step = y_stride();
    launch(formula, blocks_for(m, n), {8, 8});
}

}
