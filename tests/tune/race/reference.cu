#include "race.h"

namespace race::reference {

__global__ void add(Size<k> k, const float *x, const float *bias, float *y) {
    double sum = bias ? bias[blockIdx.x] : 0;
    for (int64_t j = 0; j < k; j++)
        sum += x[blockIdx.x * k + j];
    y[blockIdx.x] = float(sum);
}

auto recipe() { launch(add, m, 1); }

}
