#include "faulty.h"

namespace faulty::reference {

__global__ void formula(const float *x, const float *bias, float scale, Exact *y) {
    int64_t i = blockIdx.x;
    double product = double(scale) * x[i], addend = bias ? bias[i] : 0;
    y[i] = {product + addend, fabs(product) + fabs(addend)};
}

auto recipe() { launch(formula, n, 1); }

}
