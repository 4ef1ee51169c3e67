// Batch norm in training, with the mean and the biased variance of each channel:
//
//     result = scale * (x - mean) * inv_std + bias        inv_std = 1 / sqrt(variance + eps)
//     y = act(alpha * result + beta * y + residual)
//     running = (1 - momentum) * running + momentum * (the mean, or the unbiased variance)
//
// An empty batch has a mean and a variance of 0, and leaves the running statistics alone.
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace batch_norm_train {

#include "norm/key.cuh"

#include "mode.cuh"
constexpr Activation act = one_of({none, relu, relu6, leaky_relu, silu, gelu}, none);
constexpr Type stat_dtype = one_of({f16, bf16, f32, f64}, wide);

In x{dtype, {n, middle(), inner()}};
In scale{param_dtype, channel_extents(), optional}, bias{param_dtype, channel_extents(), optional};
In residual{dtype, {n, middle(), inner()}, seldom};
Out y{dtype, {n, middle(), inner()}};
Out save_mean{wide, channel_extents(), optional}, save_inv_std{wide, channel_extents(), optional};
InOut running_mean{stat_dtype, channel_extents(), optional}, running_var{stat_dtype, channel_extents(), optional};
Scalar eps{wide, 1e-5}, momentum{wide, 0.1};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, slope{wide, 0.01};

#include "norm/forward_rules.cuh"

inline auto rules() {
    forward_rules();
    domain(momentum, 0, 1);
    test_range(momentum, 0.2, 0.8);
    flops(n * c * spatial * 6);
}

}
