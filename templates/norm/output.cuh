// How the forward ops get from x to y.

#include "epilogue/store.cuh"

// A plane's result is gain * (x - mean) + shift. The mean is not folded into the shift: a constant plane must give
// exactly `bias`.
struct Line {
    Wide mean, gain, shift;

    __device__ Wide at(Wide value) const { return fma(value - mean, gain, shift); }
};

struct Output {
    const Value *residual;
    Value *y;
    const Parameter *scale, *bias;
    Wide eps, alpha, beta, slope;

    __device__ Wide inv_std(Wide variance) const { return rsqrt(variance + eps); }

    __device__ Line line(Wide gain, Wide shift, Wide mean, Wide inv_std) const {
        return {mean, alpha * gain * inv_std, alpha * shift};
    }

    template <Reuse reuse>
    __device__ Epilogue<act, reuse> epilogue() const {
        return {y, residual, beta, slope};
    }
};

// For a vector of one plane's elements, or of one element from each plane.
template <int width, int planes>
__device__ Array<Wide, width> normalised(const Vector<dtype, width> &vector, const Array<Line, planes> &lines) {
    auto values = vector.widen();
#pragma unroll
    for (int i = 0; i < width; i++)
        values[i] = lines[i % planes].at(values[i]);
    return values;
}

inline auto tensors_aligned(int64_t bytes) {
    return aligned(x, bytes) && aligned(y, bytes) && aligned(residual, bytes);
}
