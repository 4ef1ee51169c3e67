// The forward ops' output, for their references.

#include "reference.cuh"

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
        add_and_activate<act>(y[at], extra, slope);
    }
};
