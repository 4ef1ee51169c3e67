// The gradients of batch norm in training. With xhat = (x - mean) * inv_std, and sums and averages over each channel:
//
//     dx = alpha * scale * inv_std * (dy - average(dy) - xhat * average(dy * xhat)) + beta * dx
//     dscale = param_alpha * sum(dy * xhat) + param_beta * dscale
//     dbias = param_alpha * sum(dy) + param_beta * dbias
//
// Without the saved statistics it computes them again.
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace batch_norm_bwd {

#include "norm/key.cuh"

#include "mode.cuh"

In dy{dtype, {n, middle(), inner()}}, x{dtype, {n, middle(), inner()}};
In scale{param_dtype, channel_extents(), optional};
In save_mean{wide, channel_extents(), optional}, save_inv_std{wide, channel_extents(), optional};
Out dx{dtype, {n, middle(), inner()}, optional};
Out dscale{param_dtype, channel_extents(), optional}, dbias{param_dtype, channel_extents(), optional};
Scalar eps{wide, 1e-5};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, param_alpha{wide, 1.0}, param_beta{wide, 0.0};

#include "norm/backward_rules.cuh"

inline auto rules() { backward_rules(); }

}
