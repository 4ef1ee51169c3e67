#include "right.h"

namespace right::reference {

__global__ void formula(const int *x, int *y) {
    int sum = 0;
    for (int i = 0; i < threads; i++)
        sum += x[blockIdx.x * threads + i];
    y[blockIdx.x * threads + threadIdx.x] = sum;
}

auto recipe() { launch(formula, rows, threads); }

}
