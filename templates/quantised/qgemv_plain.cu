// A thread for each output, in any shape and at any address.
#include "qgemv.h"

#include <kiln/activation.cuh>

namespace qgemv::plain {
#include "reference.cuh"

__global__ void multiply(Size<m> m, Size<k> k, Size<n> n, const Element<dtype> *x, const uint8_t *weight,
                         const Element<param_dtype> *bias, const Element<dtype> *residual, Element<dtype> *y,
                         float alpha, float beta, float slope) {
    for (int64_t at = first_output(); at < m * n; at += all_threads()) {
        double sum = bias ? double(bias[at % n]) : 0;
        for (int64_t i = 0; i < k; i++)
            sum += double(x[at / n * k + i]) * weight_at(weight, at % n * k + i);
        sum = alpha * sum + (beta != 0 ? beta * double(y[at]) : 0) + (residual ? double(residual[at]) : 0);
        y[at] = activate<act>(float(sum), slope);
    }
}

auto recipe() { launch(multiply, blocks_for(m * n), 64); }

}
