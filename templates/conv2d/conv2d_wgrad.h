// The gradients of conv2d_fwd's parameters.
//
//     result[k, c, r, s] = the sum over n, p and q of dy[n, k, p, q] * the x that this weight met there
//     dweight = alpha * result + beta * dweight
//     dbias[k] = param_alpha * (the sum of dy over n, p and q) + param_beta * dbias
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace conv2d_wgrad {

constexpr bool has_wide_output = true;
#include "key.cuh"

In dy{dtype, y_extents()}, x{dtype, x_extents()};
Out dweight{out_dtype, weight_extents()};
Out dbias{param_dtype, {k}, seldom};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, param_alpha{wide, 1.0}, param_beta{wide, 0.0};

inline auto rules() {
    key_rules(dweight, alpha, beta);
    test_range(param_alpha, 0.25, 0.75);
    test_range(param_beta, 1.25, 2);
}

}
