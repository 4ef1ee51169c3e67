#include "ops.h"

namespace add_rows::plain {
__global__ void add(int64_t x_step, int64_t y_step, const float *x, const float *bias, float *y) {
    y[blockIdx.x * y_step + threadIdx.x] = x[blockIdx.x * x_step + threadIdx.x] + bias[threadIdx.x];
}

auto recipe() {
    auto x_step = stride_of(ld_x), y_step = stride_of(ld_y);
    launch(add, m, n);
}
}
