// The gradients of instance norm. With xhat = (x - mean) * inv_std, and averages over each (n, c) plane:
//
//     dx = alpha * scale * inv_std * (dy - average(dy) - xhat * average(dy * xhat)) + beta * dx
//     dscale = param_alpha * sum(dy * xhat) + param_beta * dscale        the sums run over n too
//     dbias = param_alpha * sum(dy) + param_beta * dbias
//
// Without the saved statistics it computes them again.
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace instance_norm_bwd {

#include "key.cuh"

In dy{dtype, {n, middle(), inner()}}, x{dtype, {n, middle(), inner()}};
In scale{param_dtype, {c}, optional};
In save_mean{wide, {n, c}, optional}, save_inv_std{wide, {n, c}, optional};
Out dx{dtype, {n, middle(), inner()}, optional};
Out dscale{param_dtype, {c}, optional}, dbias{param_dtype, {c}, optional};
Scalar eps{wide, 1e-5};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, param_alpha{wide, 1.0}, param_beta{wide, 0.0};

inline auto rules() {
    key_rules();
    require(n == 0 || given(save_mean) == given(save_inv_std), "give both save_mean and save_inv_std, or neither");
    positive(eps);
    may_alias(dx, dy);
    flops(n * c * spatial * 9);

    test_range(x, -1, 3);
    test_range(dy, -1, 2); // off centre, so that a missing average(dy) shows
    test_range(save_inv_std, 0.5, 2);
    test_range(eps, 1e-4, 1e-1);
    test_range(alpha, 1.25, 2);
    test_range(beta, -1, -0.25);
    test_range(param_alpha, 0.25, 0.75);
    test_range(param_beta, 1.25, 2);
}

}
