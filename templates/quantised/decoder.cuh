// A decoder reads a stretch: 256 weights of one row, which are one block or eight. Four lanes share it. Each takes its
// quarter in 16 steps of a quad, four neighbouring weights, as the tensor cores want their left operand:
//
//     weight = factor() * scale(step) * quad(step)                                 or, with minimums,
//     weight = factor() * (quad(step) + centre) - minimum_factor() * minimum       for its group of 32
//
// A quad is four exact f16 numbers, centred on zero, in the order 0, 2, 1, 3. A scale holds for `steps_per_scale`
// steps. Steps 2p and 2p + 1 are pair p, and lie in one group of 32.

constexpr int stretch_weights = 256, stretch_bytes = stretch_weights / block_weights(type) * block_bytes(type);
constexpr int pairs = 8;
constexpr bool has_minimums = type == q4_k || type == q5_k;

// Which weights a lane has. With minimums its quarter is 64 in a row, so that it needs only two groups' scales.
// Otherwise it has a quad of every 16. The pairs of all four lanes are numbered so that they rise along the stretch.
constexpr int pair_number(int pair, int quarter) { return has_minimums ? 8 * quarter + pair : 4 * pair + quarter; }
constexpr int pair_of(int number) { return has_minimums ? number % 8 : number / 4; }
constexpr int quarter_of(int number) { return has_minimums ? number / 8 : number % 4; }
constexpr int first_weight(int number, int half) {
    return has_minimums ? 8 * number + 4 * half : number / 4 * 32 + 16 * half + number % 4 * 4;
}

// Two f16 in a word.
__device__ inline unsigned both(float value) { return bit_cast<unsigned>(__float2half2_rn(value)); }
__device__ inline unsigned both(unsigned halves, bool high) {
    __half2 pair = bit_cast<__half2>(halves);
    return bit_cast<unsigned>(high ? __high2half2(pair) : __low2half2(pair));
}
__device__ inline unsigned fma_halves(unsigned a, unsigned b, unsigned c) {
    return bit_cast<unsigned>(__hfma2(bit_cast<__half2>(a), bit_cast<__half2>(b), bit_cast<__half2>(c)));
}
__device__ inline unsigned least_halves(unsigned a, unsigned b) {
    return bit_cast<unsigned>(__hmin2(bit_cast<__half2>(a), bit_cast<__half2>(b)));
}

// Small integers need no conversion: as f16, the bits of q mean q * 2^-24. This masks four bytes, and takes each
// times `gain` plus `offset`.
__device__ inline uint2 spread(unsigned bytes, unsigned mask, unsigned gain, unsigned offset) {
    return {fma_halves(bytes & mask * 0x10001, gain, offset), fma_halves(bytes >> 8 & mask * 0x10001, gain, offset)};
}

// (q - zero) / quad_unit for the q in the low bits of four bytes, where zero is the middle of their range.
constexpr float quad_unit = 512;
__device__ inline uint2 centred(unsigned bytes, int bits) {
    return spread(bytes, (1u << bits) - 1, both(0x1p24f / quad_unit), both(-(1 << (bits - 1)) / quad_unit));
}

// In each byte, the low nibble of `low` under the high nibble of `high`.
__device__ inline unsigned join_nibbles(unsigned low, unsigned high) { return select_bits(0x0f0f0f0f, low, high); }

// A decoder's Bytes give `half(offset)`, `word(offset, index)` for the word at offset + 4 * index, and
// `word_of_four(offset, index)`: the same where the offset is a multiple of 16 and the lane will want the neighbours.
#include "decoders/of_32.cuh"
#include "decoders/q6_k.cuh"
#include "decoders/with_minimums.cuh"

template <class Bytes>
using Decoder = std::conditional_t<has_minimums, WithMinimums<Bytes>,
                                   std::conditional_t<type == q6_k, SixBits<Bytes>, BlocksOf32<Bytes>>>;
