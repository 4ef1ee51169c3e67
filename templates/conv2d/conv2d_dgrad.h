// The gradient of conv2d_fwd's input, which with a bias is a transposed convolution.
//
//     result[n, c, h, w] = bias[c] + the sum of weight[k, c, r, s] * dy[n, k, p, q] over all that read x[n, c, h, w]
//     dx = alpha * result + beta * dx
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace conv2d_dgrad {

constexpr bool has_wide_output = false;
#include "key.cuh"

In dy{dtype, y_extents()}, weight{dtype, weight_extents()};
In bias{param_dtype, {c}, seldom};
Out dx{out_dtype, x_extents()};
Scalar alpha{wide, 1.0}, beta{wide, 0.0};

inline auto rules() { key_rules(dx, alpha, beta); }

}
