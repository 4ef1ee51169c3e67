// A program of the kind that people have, with names and macros that Kiln has too.
#include <cuda_fp16.h>
#include <iostream>
#include <stdexcept>

#include "legacy.h"

#define N 4
#define T float
#define launch(kernel, ...) kernel<<<1, N>>>(__VA_ARGS__)
#define CHECK(call)                                                                                                    \
    if ((call) != cudaSuccess)                                                                                         \
    throw std::runtime_error(#call)

struct In {};
enum Type { f32 = 99 };
int target, require;

__constant__ T weights[N] = {1, 10, 100, 1000};
__device__ int bias = BIAS;

extern "C" __global__ void weigh(T *data, T *result, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        result[i] = data[i] * weights[i % N];
}

static __global__ void shift(T *data, Extent extent) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < extent.length)
        data[i] += bias * extent.factor;
}

namespace {
__global__ void reverse(T *data) {
    extern __shared__ T staged[];
    staged[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}
}

namespace old::maths {
__global__ void fill(float *data) { data[threadIdx.x] = 32; }
__global__ void fill(double *data) { data[threadIdx.x] = 64; }

enum class Sign { plus, minus };
struct Twice {
    __device__ static int of(int value) { return 2 * value; }
};
template <class Function, Sign sign, bool is_odd, int step = 3>
__global__ void __launch_bounds__(64) count(int *data) {
    data[threadIdx.x] = Function::of(threadIdx.x * step) * (sign == Sign::minus ? -1 : 1) + is_odd;
}
}

__global__ void never_launched(T *data) { *data = 0; }

cudaError_t run(T *data, cudaStream_t stream) {
    shift<<<1, N, 0, stream>>>(data, {N, 1});
    return cudaGetLastError();
}

int main() {
    T *data;
    CHECK(cudaMalloc(&data, N * sizeof *data));
#ifdef NDEBUG
    if (data) {
#else
    for (int i = 0; i < 2; i++) {
#endif
        launch(never_launched, data);
    }
    std::cout << run(data, 0) << std::endl;
}
