// The last step of a main output: output = activation(result + beta * output + residual), with alpha already in the
// result. The common calls get loops of their own, so each step can be taken apart.

template <Activation activation, Reuse reuse>
struct Epilogue {
    Value *output;
    const Value *residual;
    Wide beta, slope;

    template <int size>
    __device__ void store_activated(Array<Wide, size> values, int64_t offset, bool wanted = true) const {
#pragma unroll
        for (Wide &value : values.at)
            value = activate<activation>(value, slope);
        Vector<dtype, size>::round(values).template store<reuse>(output + offset, wanted);
    }

    // For a call with a residual, which the caller has loaded, and no beta.
    template <int size>
    __device__ void store_sum(Array<Wide, size> values, const Vector<dtype, size> &added, int64_t offset,
                              bool wanted) const {
        add_scaled(values, Wide(1), added);
        store_activated(values, offset, wanted);
    }

    // For any call. It waits for each tensor that it reads.
    template <int size>
    __device__ void store(Array<Wide, size> values, int64_t offset) const {
        if (beta != 0)
            add_scaled(values, beta, Vector<dtype, size>::at(output + offset));
        if (residual)
            add_scaled(values, Wide(1), Vector<dtype, size>::at(residual + offset));
        store_activated(values, offset);
    }
};
