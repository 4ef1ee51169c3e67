#include "convert.h"

namespace convert::reference {

__global__ void formula(int64_t n, int64_t c, int64_t spatial, const Element<dtype> *x, Exact *y) {
    for (int64_t at = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; at < n * c * spatial;
         at += int64_t(gridDim.x) * blockDim.x) {
        int64_t item = at / (c * spatial), channel = at / spatial % c, pixel = at % spatial;
        int64_t in_nhwc = (item * spatial + pixel) * c + channel;
        double value = double(x[layout == nchw ? at : in_nhwc]);
        y[out_layout == nchw ? at : in_nhwc] = {value, fabs(value)};
    }
}

auto recipe() { launch(formula, least(ceil_div(n * c * spatial, 64), 1 << 20), 64); }

}
