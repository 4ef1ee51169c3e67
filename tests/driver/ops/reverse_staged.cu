// All of x passes through dynamic shared memory, so n says how much the launch asks for.
#include "ops.h"

namespace reverse::staged {

constexpr int threads = 256;

__global__ void mirror(Size<n> n, const uint8_t *x, uint8_t *y) {
    extern __shared__ uint8_t stage[];
    for (int i = threadIdx.x; i < n; i += threads)
        stage[i] = x[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += threads)
        y[i] = stage[n - 1 - i];
}

auto recipe() { launch(mirror, 1, threads, shared(n)); }

}
