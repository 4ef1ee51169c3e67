// The steps of an epilogue in f64, for references.

// out = alpha * result + beta * out
__device__ inline void blend(Exact &out, double alpha, Exact result, double beta) {
    double old = beta == 0 ? 0 : beta * out.value;
    out = {alpha * result.value + old, fabs(alpha) * result.terms + fabs(old)};
}

template <Activation act>
__device__ double activation(double value, double slope) {
    if (act == none || value != value)
        return value;
    return act == relu         ? fmax(value, 0.0)
           : act == relu6      ? fmin(fmax(value, 0.0), 6.0)
           : act == leaky_relu ? (value > 0 ? value : slope * value)
           : act == silu       ? value / (1 + exp(-value))
                               : value * erfc(-value / sqrt(2.0)) / 2;
}

// out = act(out + residual)
template <Activation act>
__device__ void add_and_activate(Exact &out, double residual, double slope) {
    out = {activation<act>(out.value + residual, slope), out.terms + fabs(residual)};
}
