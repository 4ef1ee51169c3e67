// CUDA's integer intrinsics.
#pragma once

#include <builtins/vectors.h>
#include <stdint.h>

// ---- Bits ----

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(x);
}
inline unsigned long long __brevll(unsigned long long x) { return uint64_t(__brev(x)) << 32 | __brev(x >> 32); }

// Unlike PTX's prmt, it ignores the top bit of each selector.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= unsigned(bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t(high) << 32 | low) << (shift < 32 ? shift : 32) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t(high) << 32 | low) >> (shift < 32 ? shift : 32);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift % 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift % 32);
}

// ---- Arithmetic ----

inline int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __uint128_t(a) * b >> 64; }
inline int __mul24(int a, int b) { return int64_t(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? unsigned(a) - b : unsigned(b) - a); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }

// ---- Words of four bytes or two halves ----

namespace emulator {

template <class Part>
inline int part_of(unsigned word, unsigned index) {
    return Part(word >> 8 * sizeof(Part) * index);
}

template <class Part>
inline unsigned dot_parts(unsigned a, unsigned b, unsigned sum) {
    for (unsigned i = 0; i < 4; i++)
        sum += part_of<Part>(a, i) * part_of<Part>(b, i);
    return sum;
}

template <class Part, class Combine>
inline unsigned combine_parts(unsigned a, unsigned b, Combine combine) {
    constexpr unsigned bits = 8 * sizeof(Part);
    unsigned word = 0;
    for (unsigned i = 0; i < 32 / bits; i++)
        word |= (combine(part_of<Part>(a, i), part_of<Part>(b, i)) & ((1u << bits) - 1)) << bits * i;
    return word;
}

template <class Part>
inline int clamp_part(int value) {
    constexpr int count = 1 << 8 * sizeof(Part), lowest = Part(-1) < 0 ? -count / 2 : 0;
    return value < lowest ? lowest : value >= lowest + count ? lowest + count - 1 : value;
}

}

inline int __dp4a(int a, int b, int sum) { return emulator::dot_parts<int8_t>(a, b, sum); }
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) { return emulator::dot_parts<uint8_t>(a, b, sum); }
inline int __dp4a(char4 a, char4 b, int sum) {
    return __dp4a(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), sum);
}
inline unsigned __dp4a(uchar4 a, uchar4 b, unsigned sum) {
    return __dp4a(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), sum);
}

#define EMULATOR_PARTWISE(name, Type, formula)                                                                         \
    inline unsigned name(unsigned first, unsigned second) {                                                            \
        using Part = Type;                                                                                             \
        return emulator::combine_parts<Part>(first, second, [](int a, int b) { return formula; });                     \
    }
#define EMULATOR_ANY_SIGN(name, formula)                                                                               \
    EMULATOR_PARTWISE(name##4, uint8_t, formula) EMULATOR_PARTWISE(name##2, uint16_t, formula)
#define EMULATOR_EACH_SIGN(signed_name, unsigned_name, formula)                                                        \
    EMULATOR_PARTWISE(signed_name##4, int8_t, formula)                                                                 \
    EMULATOR_PARTWISE(signed_name##2, int16_t, formula) EMULATOR_ANY_SIGN(unsigned_name, formula)
EMULATOR_ANY_SIGN(__vadd, a + b)
EMULATOR_ANY_SIGN(__vsub, a - b)
EMULATOR_ANY_SIGN(__vcmpeq, -(a == b))
EMULATOR_ANY_SIGN(__vcmpne, -(a != b))
EMULATOR_EACH_SIGN(__vaddss, __vaddus, emulator::clamp_part<Part>(a + b))
EMULATOR_EACH_SIGN(__vsubss, __vsubus, emulator::clamp_part<Part>(a - b))
EMULATOR_EACH_SIGN(__vabsdiffs, __vabsdiffu, a > b ? a - b : b - a)
EMULATOR_EACH_SIGN(__vmins, __vminu, a < b ? a : b)
EMULATOR_EACH_SIGN(__vmaxs, __vmaxu, a > b ? a : b)
EMULATOR_EACH_SIGN(__vcmplts, __vcmpltu, -(a < b))
EMULATOR_EACH_SIGN(__vcmples, __vcmpleu, -(a <= b))
EMULATOR_EACH_SIGN(__vcmpgts, __vcmpgtu, -(a > b))
EMULATOR_EACH_SIGN(__vcmpges, __vcmpgeu, -(a >= b))
#undef EMULATOR_EACH_SIGN
#undef EMULATOR_ANY_SIGN
#undef EMULATOR_PARTWISE
