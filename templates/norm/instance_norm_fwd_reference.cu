#include "instance_norm_fwd.h"

namespace instance_norm_fwd::reference {
#include "reference.cuh"

__device__ inline double activation(double value, double slope) {
    if (act == none || value != value)
        return value;
    return act == relu         ? fmax(value, 0.0)
           : act == relu6      ? fmin(fmax(value, 0.0), 6.0)
           : act == leaky_relu ? (value > 0 ? value : slope * value)
           : act == silu       ? value / (1 + exp(-value))
                               : value * erfc(-value / sqrt(2.0)) / 2;
}

__global__ void __launch_bounds__(threads, 1)
    formula(Planes planes, const Element<dtype> *x, const Element<dtype> *residual, const Element<param_dtype> *scale,
            const Element<param_dtype> *bias, Exact *y, Exact *save_mean, Exact *save_inv_std, Exact *running_mean,
            Exact *running_var, Element<wide> eps, Element<wide> momentum, Element<wide> alpha, Element<wide> beta,
            Element<wide> slope) {
    for (int64_t channel = blockIdx.x; channel < planes.c; channel += gridDim.x) {
        double gain = scale ? double(scale[channel]) : 1, shift = bias ? double(bias[channel]) : 0;
        double means = 0, magnitudes = 0, variances = 0;
        for (int64_t sample = 0; sample < planes.n; sample++) {
            Statistics plane(planes, sample, channel, x);
            double inv_std = 1 / sqrt(plane.variance + eps);
            for (int64_t i = threadIdx.x; i < planes.spatial; i += blockDim.x) {
                int64_t at = planes.index(sample, channel, i);
                double value = x[at], extra = residual ? double(residual[at]) : 0;
                double scaled = gain * (value - plane.mean) * inv_std;
                double terms = value == plane.mean ? 0 : fabs(gain) * fmax(fabs(value), fabs(plane.mean)) * inv_std;
                blend(y[at], alpha, {scaled + shift, fmax(terms, fabs(shift))}, beta);
                y[at] = {activation(y[at].value + extra, slope), y[at].terms + fabs(extra)};
            }
            if (threadIdx.x == 0 && save_mean)
                save_mean[sample * planes.c + channel] = {plane.mean, plane.magnitude};
            if (threadIdx.x == 0 && save_inv_std)
                save_inv_std[sample * planes.c + channel] = {inv_std, inv_std};
            means += plane.mean;
            magnitudes += plane.magnitude;
            variances += plane.variance * double(planes.spatial) / double(greatest(planes.spatial - 1, 1));
        }
        if (threadIdx.x == 0 && running_mean)
            blend(running_mean[channel], momentum / double(planes.n), {means, magnitudes}, 1.0 - momentum);
        if (threadIdx.x == 0 && running_var)
            blend(running_var[channel], momentum / double(planes.n), {variances, variances}, 1.0 - momentum);
    }
}

auto recipe() {
    if (n > 0)
        launch(formula, blocks(), block_size());
}

}
