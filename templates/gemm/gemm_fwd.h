// A linear layer. The weight is [k, n], or [n, k] as PyTorch's Linear stores it.
//
//     result[m, n] = x[m, k] @ weight + bias
//     y = act(alpha * result + beta * y + residual)
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace gemm_fwd {

constexpr bool has_wide_output = false;
#include "key.cuh"
constexpr Activation act = one_of({none, relu, relu6, leaky_relu, silu, gelu}, none);

In x{dtype, {m, k}}, weight{dtype, weight_extents()};
In bias{param_dtype, {n}, seldom};
In residual{out_dtype, {m, n}, seldom};
Out y{out_dtype, {m, n}};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, slope{wide, 0.01};

inline auto rules() {
    key_rules(y, alpha, beta);
    row_stride(x, x_stride());
    row_stride(residual, y_stride());
    row_stride(y, y_stride());
    sample(ld_x, 0);
    sample(ld_y, 0);
    may_alias(y, residual);
    invariant(y, m);
    test_range(slope, 0.1, 0.3);
}

}
