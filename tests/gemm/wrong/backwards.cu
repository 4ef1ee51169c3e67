// Adds in descending order: as accurate as any, but with other bits. gemm_bits must notice.
namespace gemm_fwd::backwards {

__global__ void multiply(int64_t k, int64_t n, const Element<dtype> *x, const Element<dtype> *weight,
                         Element<out_dtype> *y) {
    float sum = 0;
    for (int64_t i = k - 1; i >= 0; i--)
        sum = fmaf(x[blockIdx.x * k + i], weight[i * n + threadIdx.x], sum);
    y[blockIdx.x * n + threadIdx.x] = sum;
}

auto recipe() { launch(multiply, m, n); }

}
