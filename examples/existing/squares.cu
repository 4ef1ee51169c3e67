// A program as one might find it, which knows nothing of Kiln: the sum of squares of an array, in two steps.
#include <cstdio>
#include <vector>

namespace stats {

template <class T, int threads>
__global__ void square_blocks(T *block_sums, const T *values, int count) {
    __shared__ T sums[threads];
    T sum = 0;
    for (long i = long(blockIdx.x) * threads + threadIdx.x; i < count; i += long(gridDim.x) * threads)
        sum += values[i] * values[i];
    sums[threadIdx.x] = sum;
    for (int half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        block_sums[blockIdx.x] = sums[0];
}

template <class T>
__global__ void add_blocks(T *total, const T *block_sums, int count) {
    T sum = 0;
    for (int i = 0; i < count; i++)
        sum += block_sums[i];
    *total = sum;
}

}

int main() {
    std::vector<float> values(1000, 2);
    float *memory, total;
    cudaMalloc(&memory, 1005 * sizeof(float));
    cudaMemcpy(memory, values.data(), 1000 * sizeof(float), cudaMemcpyHostToDevice);
    stats::square_blocks<float, 256><<<4, 256>>>(memory + 1000, memory, 1000);
    stats::add_blocks<<<1, 1>>>(memory + 1004, memory + 1000, 4);
    if (cudaMemcpy(&total, memory + 1004, sizeof total, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    printf("%g\n", total);
}
