#include "batch_norm_infer.h"

namespace batch_norm_infer::reference {
#include "norm/output_reference.cuh"

__global__ void __launch_bounds__(threads, 1)
    formula(Planes planes, Output output, const Element<stat_dtype> *running_mean,
            const Element<stat_dtype> *running_var, Element<wide> eps) {
    for (int64_t channel = blockIdx.x; channel < planes.channels(); channel += gridDim.x) {
        double mean = running_mean[channel], inv_std = 1 / sqrt(double(running_var[channel]) + eps);
        for (int64_t i = threadIdx.x; i < planes.size(); i += blockDim.x)
            output.store(planes.index(0, channel, i), channel, mean, inv_std);
    }
}

auto recipe() { launch(formula, blocks(), block_size()); }

}
