// The twin of templates/include/kiln/arithmetic.cuh. Where the GPU approximates, this rounds to nearest.
#pragma once

#include <kiln/types.cuh>

namespace kiln {

inline float reciprocal(float value) {
    auto flushed = [](float number) { return fabsf(number) < 0x1p-126f ? copysignf(0, number) : number; };
    return flushed(1 / flushed(value));
}
inline double reciprocal(double value) { return 1 / value; }

inline float exponential(float value) { return expf(value); }
inline double exponential(double value) { return exp(value); }

template <Type type>
unsigned round_pair(float low, float high) {
    auto bits = [](float value) -> unsigned { return __builtin_bit_cast(uint16_t, Element<type>(value)); };
    return bits(low) | bits(high) << 16;
}

inline unsigned select_bits(unsigned mask, unsigned set, unsigned clear) { return (set & mask) | (clear & ~mask); }

}
