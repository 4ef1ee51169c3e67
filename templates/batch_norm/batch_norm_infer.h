// Batch norm in inference, with each channel's running statistics:
//
//     result = scale * (x - running_mean) / sqrt(running_var + eps) + bias
//     y = act(alpha * result + beta * y + residual)
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace batch_norm_infer {

#include "norm/key.cuh"

#include "mode.cuh"
constexpr Activation act = one_of({none, relu, relu6, leaky_relu, silu, gelu}, none);
constexpr Type stat_dtype = one_of({f16, bf16, f32, f64}, wide);

In x{dtype, {n, middle(), inner()}};
In scale{param_dtype, channel_extents(), optional}, bias{param_dtype, channel_extents(), optional};
In running_mean{stat_dtype, channel_extents()}, running_var{stat_dtype, channel_extents()};
In residual{dtype, {n, middle(), inner()}, seldom};
Out y{dtype, {n, middle(), inner()}};
Scalar eps{wide, 1e-5};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, slope{wide, 0.01};

#include "norm/forward_rules.cuh"

inline auto rules() {
    forward_rules();
    flops(n * c * spatial * 3);
}

}
