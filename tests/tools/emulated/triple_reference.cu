#include "triple.h"

namespace triple::reference {

__global__ void formula(const Element<dtype> *x, float beta, Exact *y) {
    int64_t i = blockIdx.x;
    double product = 3 * double(x[i + (flaw == bad_reference)]), old = beta == 0 ? 0 : beta * y[i].value;
    y[i] = {product + old, fabs(product) + fabs(old)};
}

__global__ void tell(int64_t count, int64_t *multiprocessors) { *multiprocessors = count; }

auto recipe() {
    auto count = device.multiprocessors;
    launch(formula, n, 1);
    if (given(multiprocessors))
        launch(tell, 1, 1);
}

}
