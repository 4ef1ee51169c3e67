#include "blend.h"
#include <blend_bias.h>

namespace blend::direct {

// nvcc names such a function after the folder that it is compiled in.
static __device__ __noinline__ float biased(float value) { return value + BLEND_BIAS; }

__global__ void never_launched(float *y) { *y = 0; }

__global__ void apply(const Element<dtype> *x, float gain, float *y) {
    __shared__ float staged[32];
    staged[threadIdx.x] = x[blockIdx.x];
    __syncthreads();
    y[blockIdx.x] = biased(gain * staged[31 - threadIdx.x]);
#ifdef BLEND_NOTE
    static_assert(sizeof BLEND_NOTE == BLEND_NOTE_BYTES);
#endif
#ifdef BLEND_BROKEN
    y[0] = stagd[0];
#endif
}

auto recipe() { launch(apply, n, 32); }

}
