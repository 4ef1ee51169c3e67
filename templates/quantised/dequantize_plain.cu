// A thread for each weight.
#include "dequantize.h"

namespace dequantize::plain {
#include "reference.cuh"

__global__ void expand(Size<k> k, Size<n> n, const uint8_t *weight, Element<dtype> *y) {
    for (int64_t at = first_output(); at < n * k; at += all_threads())
        y[at] = float(weight_at(weight, at));
}

auto recipe() { launch(expand, blocks_for(n * k), 64); }

}
