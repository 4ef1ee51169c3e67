// GGUF's types of quantised blocks. templates/quantised/decoders/ has their layouts.
#pragma once

#include <stdint.h>

namespace kiln {

enum BlockType { q4_k = 1, q5_k, q6_k, q8_0, q4_0, q5_0 };

constexpr int64_t block_weights(BlockType type) { return type == q4_k || type == q5_k || type == q6_k ? 256 : 32; }

constexpr int64_t block_bytes(BlockType type) {
    return type == q4_k ? 144 : type == q5_k ? 176 : type == q6_k ? 210 : type == q8_0 ? 34 : type == q4_0 ? 18 : 22;
}

}
