// The gradients of a linear layer's parameters. dweight is laid out as the weight.
//
//     dweight = alpha * x[m, k]^T @ dy[m, n] + beta * dweight
//     dbias[n] = param_alpha * (the sum of dy's rows) + param_beta * dbias
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace gemm_dw {

constexpr bool has_wide_output = true;
#include "key.cuh"

In x{dtype, {m, k}}, dy{dtype, {m, n}};
Out dweight{out_dtype, weight_extents()};
Out dbias{param_dtype, {n}, seldom};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, param_alpha{wide, 1.0}, param_beta{wide, 0.0};

inline auto rules() {
    key_rules(dweight, alpha, beta);
    row_stride(x, x_stride());
    row_stride(dy, y_stride());
    sample(ld_x, 0);
    sample(ld_y, 0);
    test_range(param_alpha, 0.25, 0.75);
    test_range(param_beta, 1.25, 2);
}

}
