// The formula, naively, in f64: what `kiln verify` compares with. An op works without one, as saxpy does.
#include "sum_squares.h"

namespace sum_squares::reference {

__global__ void formula(Size<n> n, const Element<dtype> *x, Exact *y) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += double(x[i]) * x[i];
    *y = {sum, sum};
}

auto recipe() { launch(formula, 1, 1); }

}
