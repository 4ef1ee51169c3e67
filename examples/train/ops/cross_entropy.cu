// A thread takes a whole sample, which suits a few classes and fixes the order of the sum.
#include "cross_entropy.h"

namespace cross_entropy::by_rows {

constexpr int threads = 64;

__global__ void softmax(Size<m> m, Size<n> n, const float *logits, const int32_t *label, float *loss,
                        Element<bf16> *dlogits) {
    int64_t i = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (i >= m)
        return;
    const float *row = logits + i * n;
    float greatest = row[0], sum = 0;
    for (int64_t j = 1; j < n; j++)
        greatest = fmaxf(greatest, row[j]);
    for (int64_t j = 0; j < n; j++)
        sum += expf(row[j] - greatest);
    loss[i] = logf(sum) + (greatest - row[label[i]]);
    for (int64_t j = 0; j < n; j++)
        dlogits[i * n + j] = (expf(row[j] - greatest) / sum - float(j == label[i])) / float(m);
}

auto recipe() { launch(softmax, ceil_div(m, threads), threads); }

}
