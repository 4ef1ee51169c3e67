// The last step of every norm: output = activation(result + beta * output + residual), with alpha already in the
// result.

template <Activation activation, Reuse reuse>
struct Epilogue {
    Value *output;
    const Value *residual;
    Wide beta, slope;

    // Most calls are plain, and their loop should not carry the others' loads.
    __device__ bool is_plain() const { return beta == 0 && !residual; }

    template <int size>
    __device__ void store_plain(Array<Wide, size> values, int64_t offset, bool wanted = true) const {
#pragma unroll
        for (Wide &value : values.at)
            value = activate<activation>(value, slope);
        Vector<dtype, size>::round(values).template store<reuse>(output + offset, wanted);
    }

    // The tensor that is worth asking for ahead of time, if the call is not plain.
    __device__ const Value *addend() const { return residual ? residual : output; }

    // `added` is what `addend()` holds at the offset.
    template <int size>
    __device__ void store(Array<Wide, size> values, const Vector<dtype, size> &added, int64_t offset,
                          bool wanted) const {
        if (residual && beta != 0 && wanted)
            add_scaled(values, beta, Vector<dtype, size>::at(output + offset));
        add_scaled(values, residual ? Wide(1) : beta, added);
        store_plain(values, offset, wanted);
    }

    // For the odd vector, plain or not.
    template <int size>
    __device__ void store(const Array<Wide, size> &values, int64_t offset) const {
        Vector<dtype, size> added{};
        added.load(addend() + offset, !is_plain());
        store(values, added, offset, true);
    }
};
