// Arithmetic on float and double under one name each. Kernels are compiled without contraction, so a fused
// multiply-add happens only where `fma` is written.
#pragma once

#include <kiln/options.cuh>

namespace kiln {

// Within one unit in the last place, and exact for powers of two.
__device__ inline float reciprocal(float value) {
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}
__device__ inline double reciprocal(double value) { return __drcp_rn(value); }

__device__ inline float exponential(float value) { return __expf(value); }
__device__ inline double exponential(double value) { return exp(value); }

// The comparisons are written so that a NaN passes through.
template <Activation act, class Wide>
__device__ Wide activate(Wide value, Wide slope) {
    if constexpr (act == relu)
        return value < 0 ? 0 : value;
    else if constexpr (act == relu6)
        return value < 0 ? 0 : value > 6 ? 6 : value;
    else if constexpr (act == leaky_relu)
        return value < 0 ? slope * value : value;
    else if constexpr (act == silu)
        return value * reciprocal(1 + exponential(-value));
    else if constexpr (act == gelu)
        return Wide(0.5) * value * (1 + erf(value * Wide(0.70710678118654752440)));
    else
        return value;
}

}
