// The blocks' formulas for the references: a weight at a time, in f64, with no code in common with the decoders.

__device__ inline double half_at(const uint8_t *bytes) {
    return __half2float(__ushort_as_half(bytes[0] | bytes[1] << 8));
}

__device__ inline int bits_of(int byte, int first, int count) { return byte >> first & ((1 << count) - 1); }

__device__ inline double with_minimum(const uint8_t *block, int i) {
    const uint8_t *packed = block + 4, *nibbles = block + block_bytes(type) - 128;
    int group = i / 32;
    int scale = group < 4 ? packed[group] & 63 : (packed[group + 4] & 15) + 16 * (packed[group - 4] >> 6);
    int minimum = group < 4 ? packed[group + 4] & 63 : (packed[group + 4] >> 4) + 16 * (packed[group] >> 6);
    int quant = bits_of(nibbles[i / 64 * 32 + i % 32], group % 2 * 4, 4);
    if (type == q5_k)
        quant += 16 * bits_of(block[16 + i % 32], group, 1);
    return half_at(block) * scale * quant - half_at(block + 2) * minimum;
}

__device__ inline double weight_in(const uint8_t *block, int i) {
    if (type == q4_k || type == q5_k)
        return with_minimum(block, i);
    if (type == q6_k) {
        int low = bits_of(block[i / 128 * 64 + i % 64], i % 128 / 64 * 4, 4);
        int high = bits_of(block[128 + i / 128 * 32 + i % 32], i % 128 / 32 * 2, 2);
        return half_at(block + 208) * int8_t(block[192 + i / 16]) * (low + 16 * high - 32);
    }
    if (type == q8_0)
        return half_at(block) * int8_t(block[2 + i]);
    int low = bits_of(block[block_bytes(type) - 16 + i % 16], i / 16 * 4, 4);
    return half_at(block) * (type == q4_0 ? low - 8 : low + 16 * bits_of(block[2 + i / 8], i % 8, 1) - 16);
}

// `index` counts through the whole matrix.
__device__ inline double weight_at(const uint8_t *weight, int64_t index) {
    return weight_in(weight + index / block_weights(type) * block_bytes(type), int(index % block_weights(type)));
}

// Threads take the outputs in turn.
__device__ inline int64_t first_output() { return blockIdx.x * int64_t(blockDim.x) + threadIdx.x; }
__device__ inline int64_t all_threads() { return gridDim.x * int64_t(blockDim.x); }
inline auto blocks_for(int64_t outputs) { return least(ceil_div(outputs, 64), 1 << 20); }
