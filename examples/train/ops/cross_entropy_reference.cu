#include "cross_entropy.h"

namespace cross_entropy::reference {

__global__ void formula(int64_t m, int64_t n, const float *logits, const int32_t *label, Exact *loss, Exact *dlogits) {
    int64_t i = blockIdx.x;
    double sum = 0;
    for (int64_t j = 0; j < n; j++)
        sum += exp(double(logits[i * n + j]));
    for (int64_t j = 0; j < n; j++) {
        double p = exp(double(logits[i * n + j])) / sum;
        dlogits[i * n + j] = {(p - (j == label[i])) / m, p / m};
        if (j == label[i])
            loss[i] = {-log(p), 1};
    }
}

auto recipe() { launch(formula, m, 1); }

}
