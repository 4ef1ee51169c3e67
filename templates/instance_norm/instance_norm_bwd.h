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

#include "norm/key.cuh"
constexpr Scope scope = over_spatial;

In dy{dtype, {n, middle(), inner()}}, x{dtype, {n, middle(), inner()}};
In scale{param_dtype, {c}, optional};
In save_mean{wide, {n, c}, optional}, save_inv_std{wide, {n, c}, optional};
Out dx{dtype, {n, middle(), inner()}, optional};
Out dscale{param_dtype, {c}, optional}, dbias{param_dtype, {c}, optional};
Scalar eps{wide, 1e-5};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, param_alpha{wide, 1.0}, param_beta{wide, 0.0};

#include "norm/backward_rules.cuh"

inline auto rules() { backward_rules(); }

}
