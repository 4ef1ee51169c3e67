#include "relu_bwd.h"

namespace relu_bwd::reference {

__global__ void formula(const Element<bf16> *y, Exact *gradient) {
    int64_t i = blockIdx.x;
    gradient[i] = {double(y[i]) > 0 ? gradient[i].value : 0, 0};
}

auto recipe() { launch(formula, n, 1); }

}
