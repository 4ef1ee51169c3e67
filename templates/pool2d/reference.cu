#include "pool2d.h"

namespace pool2d::reference {

struct Layer {
    int64_t n, c, h, w, r, s, p, q, stride_h, stride_w, pad_h, pad_w;
};

__global__ void formula(Layer layer, const Element<dtype> *x, Exact *y) {
    auto [n, c, h, w, r, s, p, q, stride_h, stride_w, pad_h, pad_w] = layer;
    int64_t inner = layout == nhwc ? c : 1;
    for (int64_t at = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; at < n * c * p * q;
         at += int64_t(gridDim.x) * blockDim.x) {
        int64_t top = at / inner / q % p * stride_h - pad_h, left = at / inner % q * stride_w - pad_w;
        const Element<dtype> *image = x + at / (inner * q * p) * h * w * inner + at % inner;
        double highest = -INFINITY, sum = 0, terms = 0;
        for (int64_t row = greatest(top, 0); row < least(top + r, h); row++) {
            for (int64_t column = greatest(left, 0); column < least(left + s, w); column++) {
                double value = double(image[(row * w + column) * inner]);
                highest = value > highest || isnan(value) ? value : highest;
                sum += value, terms += fabs(value);
            }
        }
        y[at] = mode == max ? Exact{highest, fabs(highest)} : Exact{sum / r / s, terms / r / s};
    }
}

auto recipe() {
    auto p = y_height(), q = y_width();
    launch(formula, least(ceil_div(n * c * p * q, 64), 1 << 20), 64);
}

}
