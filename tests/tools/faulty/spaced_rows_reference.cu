#include "spaced_rows.h"

namespace spaced_rows::reference {

__global__ void formula(int64_t n, int64_t x_step, int64_t y_step, const float *x, Exact *y) {
    int64_t row = blockIdx.x / n, column = blockIdx.x % n;
    y[row * y_step + column] = {2.0 * x[row * x_step + column], 0};
}

auto recipe() {
    auto x_step = x_stride(), y_step = y_stride();
    launch(formula, m * n, 1);
}

}
