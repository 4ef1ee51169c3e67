// The product of q8_0 weights, too large by a part in 10,000.
#include "quantised/qgemv.h"

namespace qgemv::skewed {

__global__ void multiply(Size<k> k, Size<n> n, const Element<dtype> *x, const uint8_t *weight, Element<dtype> *y) {
    double sum = 0;
    for (int64_t i = 0; i < k; i++) {
        const uint8_t *block = weight + (blockIdx.x * k + i) / 32 * 34;
        double scale = __half2float(__ushort_as_half(block[0] | block[1] << 8));
        sum += scale * int8_t(block[2 + i % 32]) * double(x[blockIdx.y * k + i]);
    }
    y[blockIdx.y * n + blockIdx.x] = float(1.0001 * sum);
}

auto recipe() { launch(multiply, {n, m}, 1); }

}
