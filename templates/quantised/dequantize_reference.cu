#include "dequantize.h"

namespace dequantize::reference {
#include "reference.cuh"

__global__ void formula(Size<k> k, Size<n> n, const uint8_t *weight, Exact *y) {
    for (int64_t at = first_output(); at < n * k; at += all_threads())
        y[at] = {weight_at(weight, at), 0};
}

auto recipe() { launch(formula, blocks_for(n * k), 64); }

}
