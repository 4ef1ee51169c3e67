// The formula, naively, in f64: what `kiln verify` compares with.
#include "column_sum.h"

namespace column_sum::reference {

__global__ void formula(Size<m> m, Size<n> n, const Element<dtype> *x, const Element<wide> *bias, Element<wide> scale,
                        Exact *y) {
    double sum = 0, squares = 0;
    for (int64_t row = 0; row < m; row++) {
        double term = x[row * n + blockIdx.x];
        sum += term;
        squares += term * term;
    }
    y[blockIdx.x] = {scale * sum + (bias ? bias[blockIdx.x] : 0), fabs(scale) * sqrt(squares)};
}

auto recipe() { launch(formula, n, 1); }

}
