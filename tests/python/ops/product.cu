#include "ops.h"

namespace product::plain {
__global__ void multiply(Size<k> k, Size<n> n, const float *x, const float *weight, float *y) {
    float sum = 0;
    for (int64_t i = 0; i < k; i++)
        sum += x[blockIdx.x * k + i] * weight[weight_layout == kn ? i * n + threadIdx.x : threadIdx.x * k + i];
    y[blockIdx.x * n + threadIdx.x] = sum;
}

auto recipe() { launch(multiply, m, n); }
}
