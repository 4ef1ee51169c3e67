// The reference of the forward ops that take statistics.

#include "output_reference.cuh"

__global__ void __launch_bounds__(threads, 1)
    formula(Planes planes, Output output, Exact *save_mean, Exact *save_inv_std, Exact *running_mean,
            Exact *running_var, Element<wide> eps, Element<wide> momentum) {
    for (int64_t channel = blockIdx.x; channel < planes.channels(); channel += gridDim.x) {
        double means = 0, magnitudes = 0, variances = 0;
        for (int64_t instance = 0; instance < planes.instances(); instance++) {
            Statistics plane(planes, instance, channel, output.x);
            double inv_std = 1 / sqrt(plane.variance + eps);
            for (int64_t i = threadIdx.x; i < planes.size(); i += blockDim.x)
                output.store(planes.index(instance, channel, i), channel, plane.mean, inv_std);
            if (threadIdx.x == 0 && save_mean)
                save_mean[instance * planes.channels() + channel] = {plane.mean, plane.magnitude};
            if (threadIdx.x == 0 && save_inv_std)
                save_inv_std[instance * planes.channels() + channel] = {inv_std, inv_std};
            means += plane.mean;
            magnitudes += plane.magnitude;
            variances += plane.variance * double(planes.size()) / double(greatest(planes.size() - 1, 1));
        }
        if (threadIdx.x > 0 || planes.n == 0)
            continue;
        double weight = momentum / double(planes.instances());
        if (running_mean)
            blend(running_mean[channel], weight, {means, magnitudes}, 1.0 - momentum);
        if (running_var)
            blend(running_var[channel], weight, {variances, variances}, 1.0 - momentum);
    }
}

auto recipe() { launch(formula, blocks(), block_size()); }
