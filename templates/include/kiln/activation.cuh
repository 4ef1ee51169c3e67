// The functions that the key field `act` names.
#pragma once

#include <kiln/arithmetic.cuh>
#include <kiln/options.cuh>

namespace kiln {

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
