#include "qgemv.h"

namespace qgemv::reference {
#include "epilogue/reference.cuh"
#include "reference.cuh"

__global__ void formula(Size<m> m, Size<k> k, Size<n> n, const Element<dtype> *x, const uint8_t *weight,
                        const Element<param_dtype> *bias, const Element<dtype> *residual, Exact *y, float alpha,
                        float beta, float slope) {
    for (int64_t at = first_output(); at < m * n; at += all_threads()) {
        int64_t row = at % n, sample = at / n;
        double sum = bias ? double(bias[row]) : 0, squares = sum * sum;
        for (int64_t i = 0; i < k; i++) {
            double term = double(x[sample * k + i]) * weight_at(weight, row * k + i);
            sum += term;
            squares += term * term;
        }
        blend(y[at], alpha, {sum, sqrt(squares)}, beta);
        add_and_activate<act>(y[at], residual ? double(residual[at]) : 0, slope);
    }
}

auto recipe() { launch(formula, blocks_for(m * n), 64); }

}
