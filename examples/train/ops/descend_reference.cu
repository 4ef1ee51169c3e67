#include "descend.h"

namespace descend::reference {

__global__ void formula(const float *gradient, float rate, Exact *master, Exact *rounded) {
    int64_t i = blockIdx.x;
    double step = double(rate) * gradient[i];
    master[i] = {master[i].value - step, fabs(step)};
    if (rounded)
        rounded[i] = master[i];
}

auto recipe() { launch(formula, n, 1); }

}
