#include "scaled_rows.h"

namespace scaled_rows::reference {

__global__ void formula(Size<m> m, Size<n> n, const float *x, const float *factors, float scale, Exact *y) {
    int64_t at = blockIdx.x;
    y[at] = {double(scale) * x[at] * factors[order == by_row ? at % n : at / m], 0};
}

auto recipe() { launch(formula, m * n, 1); }

}
