#include "gemm_dw.h"

namespace gemm_dw::reference {
#include "reference.cuh"

__global__ void formula(int64_t m, int64_t k, int64_t n, int64_t x_step, int64_t y_step, const Value *x,
                        const Value *dy, Exact *dweight, Exact *dbias, Wide alpha, Wide beta, Wide param_alpha,
                        Wide param_beta) {
    for_each_output(k, n, [&](int64_t in, int64_t out) {
        Exact result = dot(x + in, x_step, dy + out, y_step, m);
        blend(dweight[weight_layout == kn ? in * n + out : out * k + in], alpha, result, beta);
        const Value one = 1.0f;
        if (dbias && in == 0)
            blend(dbias[out], param_alpha, dot(&one, 0, dy + out, y_step, m), param_beta);
    });
}

auto recipe() {
    auto x_step = x_stride(), y_step = y_stride();
    launch(formula, blocks_for(k, n), {8, 8});
}

}
