// Instance norm, with the mean and the biased variance of each (n, c) plane:
//
//     result = scale * (x - mean) * inv_std + bias        inv_std = 1 / sqrt(variance + eps)
//     y = act(alpha * result + beta * y + residual)
//     running = (1 - momentum) * running + momentum * (the planes' mean, or unbiased variance, averaged over n)
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace instance_norm_fwd {

#include "norm/key.cuh"
constexpr Scope scope = over_spatial;
constexpr Activation act = one_of({none, relu, relu6, leaky_relu, silu, gelu}, none);
constexpr Type stat_dtype = one_of({f16, bf16, f32, f64}, wide);

In x{dtype, {n, middle(), inner()}};
In scale{param_dtype, {c}, optional}, bias{param_dtype, {c}, optional};
In residual{dtype, {n, middle(), inner()}, seldom};
Out y{dtype, {n, middle(), inner()}};
Out save_mean{wide, {n, c}, optional}, save_inv_std{wide, {n, c}, optional};
InOut running_mean{stat_dtype, {c}, seldom}, running_var{stat_dtype, {c}, seldom};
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
