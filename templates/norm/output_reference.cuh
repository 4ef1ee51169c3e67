// The forward ops' output, for their references.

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

struct Output {
    const Element<dtype> *x, *residual;
    const Element<param_dtype> *scale, *bias;
    Exact *y;
    Element<wide> alpha, beta, slope;

    __device__ void store(int64_t at, int64_t channel, double mean, double inv_std) const {
        double gain = scale ? double(scale[channel]) : 1, shift = bias ? double(bias[channel]) : 0;
        double value = x[at], extra = residual ? double(residual[at]) : 0;
        double terms = value == mean ? 0 : fabs(gain) * fmax(fabs(value), fabs(mean)) * inv_std;
        blend(y[at], alpha, {gain * (value - mean) * inv_std + shift, fmax(terms, fabs(shift))}, beta);
        y[at] = {activation(y[at].value + extra, slope), y[at].terms + fabs(extra)};
    }
};
