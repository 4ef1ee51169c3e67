// A few rows of activations times a matrix of GGUF blocks, byte for byte as the file has them:
//
//     result[m, n] = x[m, k] @ weight[n, k]^T + bias
//     y = act(alpha * result + beta * y + residual)
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>
#include <kiln/quants.cuh>

namespace qgemv {

constexpr BlockType type = one_of({q4_k, q5_k, q6_k, q8_0, q4_0, q5_0}, q4_k);
constexpr Type dtype = one_of({f16, bf16, f32}, f32);
Dim m, k, n;
constexpr Type param_dtype = one_of({f16, bf16, f32}, f32);
constexpr Activation act = one_of({none, relu, relu6, leaky_relu, silu, gelu}, none);

In x{dtype, {m, k}};
In weight{u8, {n, k / block_weights(type) * block_bytes(type)}};
In bias{param_dtype, {n}, seldom};
In residual{dtype, {m, n}, seldom};
Out y{dtype, {m, n}};
Scalar alpha{f32, 1.0}, beta{f32, 0.0}, slope{f32, 0.01};

#include "weight_rules.cuh"

inline auto rules() {
    weight_rules();
    require(param_dtype == f32 || param_dtype == dtype, "param_dtype={param_dtype} must be dtype={dtype} or f32");
    may_alias(y, residual);
    invariant(y, m);
    flops(2 * m * k * n);

    sample(m, 4);
    test_range(alpha, 1.25, 2);
    test_range(beta, -1, -0.25);
    test_range(slope, 0.1, 0.3);
    if (dtype == f32)
        tolerance(y, 3e-5);
}

}
