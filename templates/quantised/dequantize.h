// A matrix of GGUF blocks as plain numbers. In f32 they are ggml's, to the bit.
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>
#include <kiln/quants.cuh>

namespace dequantize {

constexpr BlockType type = one_of({q4_k, q5_k, q6_k, q8_0, q4_0, q5_0}, q4_k);
constexpr Type dtype = one_of({f16, bf16, f32}, f32);
Dim k, n;

In weight{u8, {n, k / block_weights(type) * block_bytes(type)}};
Out y{dtype, {n, k}};

#include "weight_rules.cuh"

inline auto rules() {
    weight_rules();
    flops(2 * k * n);
}

}
