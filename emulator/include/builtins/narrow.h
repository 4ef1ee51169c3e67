// Floating-point numbers of 16 bits, in software: a sign, 15 - `fraction` bits of exponent, `fraction` bits of
// fraction. cuda_fp16.h and cuda_bf16.h give them CUDA's names.
#pragma once

#include <builtins/math.h>
#include <builtins/vectors.h>
#include <stdint.h>
#include <type_traits>

namespace emulator {

enum class Rounding { nearest, to_zero, up, down };

template <int fraction>
struct Format {
    static constexpr int bias = (1 << (14 - fraction)) - 1;
    static constexpr unsigned sign = 0x8000, nan = 0x7fff, infinity = nan >> fraction << fraction;

    static float widen(unsigned bits) {
        if constexpr (bias == 127) {
            return __uint_as_float(bits << 16);
        } else {
            unsigned size = bits & ~sign, wide = (size << (23 - fraction)) + ((127 - bias) << 23);
            if (size >= infinity)
                wide |= 0x7f800000;
            else if (size >> fraction == 0)
                wide = __float_as_uint(float(size) / (1 << (bias + fraction - 1)));
            return __uint_as_float((bits & sign) << 16 | wide);
        }
    }

    static uint16_t round(double value, Rounding rounding) {
        uint64_t wide = __double_as_longlong(value), significand = wide & ((1ull << 52) - 1);
        unsigned negative = wide >> 48 & sign;
        int exponent = wide >> 52 & 0x7ff, dropped = 52 - fraction;
        if (exponent == 0x7ff)
            return significand ? nan : negative | infinity;
        significand |= uint64_t(exponent != 0) << 52;
        exponent += bias - 1023;
        if (exponent < 1) {
            dropped = min(dropped + 1 - exponent, 63);
            exponent = 1;
        }

        uint64_t unit = 1ull << dropped;
        bool nearest = rounding == Rounding::nearest, outwards = rounding == (negative ? Rounding::down : Rounding::up);
        significand += nearest ? unit / 2 - 1 + (significand >> dropped & 1) : outwards ? unit - 1 : 0;
        // The leading bit, and any carry out of the fraction, add to the exponent.
        unsigned size = ((exponent - 1) << fraction) + unsigned(significand >> dropped);
        return negative | min(size, nearest || outwards ? infinity : infinity - 1);
    }
};

// Where a double cannot hold a number, these two give it an odd last bit in place of the bits that are lost. Rounding
// that to 16 bits is the same as rounding the number.
template <class Number>
inline double sticky(Number value) {
    if constexpr (std::is_integral_v<Number> && sizeof(Number) == 8)
        if (fabs(double(value)) >= 0x1p53 && value & 0x7ff)
            return double((value & ~Number(0x7ff)) | 0x800);
    return double(value);
}

inline double sticky_sum(double a, double b) {
    double sum = a + b, from_b = sum - a, lost = (a - (sum - from_b)) + (b - from_b);
    if (!isfinite(sum) || lost == 0)
        return sum;
    return __longlong_as_double((__double_as_longlong(sum) - ((lost < 0) != (sum < 0))) | 1);
}

template <int fraction>
struct Raw {
    unsigned short x;
};

template <int fraction>
struct __attribute__((aligned(4))) RawPair {
    unsigned short x, y;
};

// The operators that follow from T's + and -, and its intrinsics for the four operations.
#define EMULATOR_OPERATOR(T, symbol, intrinsic)                                                                        \
    friend T operator symbol(T a, T b) { return intrinsic(a, b); }                                                     \
    friend T &operator symbol##=(T &a, T b) { return a = intrinsic(a, b); }
#define EMULATOR_OPERATORS(T, add, subtract, multiply, divide, negate)                                                 \
    EMULATOR_OPERATOR(T, +, add)                                                                                       \
    EMULATOR_OPERATOR(T, -, subtract)                                                                                  \
    EMULATOR_OPERATOR(T, *, multiply)                                                                                  \
    EMULATOR_OPERATOR(T, /, divide)                                                                                    \
    friend T operator+(T a) { return a; }                                                                              \
    friend T operator-(T a) { return negate(a); }

// Its functions are friends, so that they serve both formats and still convert their arguments.
template <int fraction>
class Narrow {
    using Bits = Format<fraction>;
    uint16_t bits;

  public:
    Narrow() = default;
    constexpr Narrow(Raw<fraction> raw) : bits(raw.x) {}
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Narrow(Number value, Rounding rounding = Rounding::nearest) : bits(Bits::round(sticky(value), rounding)) {}
    template <int other>
    explicit Narrow(Narrow<other> value) : Narrow(float(value)) {}

    constexpr operator Raw<fraction>() const { return {bits}; }
    operator float() const { return Bits::widen(bits); }
    constexpr operator bool() const { return bits & ~Bits::sign; }
#define EMULATOR_TRUNCATION(Integer)                                                                                   \
    operator Integer() const { return saturate<Integer>(truncf(Bits::widen(bits))); }
    EMULATOR_TRUNCATION(char)
    EMULATOR_TRUNCATION(signed char)
    EMULATOR_TRUNCATION(unsigned char)
    EMULATOR_TRUNCATION(short)
    EMULATOR_TRUNCATION(unsigned short)
    EMULATOR_TRUNCATION(int)
    EMULATOR_TRUNCATION(unsigned)
    EMULATOR_TRUNCATION(long)
    EMULATOR_TRUNCATION(unsigned long)
    EMULATOR_TRUNCATION(long long)
    EMULATOR_TRUNCATION(unsigned long long)
#undef EMULATOR_TRUNCATION

    // A double has more than twice the digits, so rounding first to it does no harm.
    friend Narrow __hadd(Narrow a, Narrow b) { return double(a) + double(b); }
    friend Narrow __hsub(Narrow a, Narrow b) { return double(a) - double(b); }
    friend Narrow __hmul(Narrow a, Narrow b) { return double(a) * double(b); }
    friend Narrow __hdiv(Narrow a, Narrow b) { return double(a) / double(b); }
    friend Narrow __hfma(Narrow a, Narrow b, Narrow c) { return sticky_sum(double(a) * double(b), double(c)); }
    friend Narrow __hadd_rn(Narrow a, Narrow b) { return a + b; }
    friend Narrow __hsub_rn(Narrow a, Narrow b) { return a - b; }
    friend Narrow __hmul_rn(Narrow a, Narrow b) { return a * b; }
    friend Narrow __hneg(Narrow a) { return -float(a); }
    friend Narrow __habs(Narrow a) { return fabsf(a); }
    friend Narrow __hmin(Narrow a, Narrow b) { return min(float(a), float(b)); }
    friend Narrow __hmax(Narrow a, Narrow b) { return max(float(a), float(b)); }
    friend bool __hisnan(Narrow a) { return isnan(float(a)); }
    friend int __hisinf(Narrow a) { return __builtin_isinf_sign(float(a)); }
    EMULATOR_OPERATORS(Narrow, __hadd, __hsub, __hmul, __hdiv, __hneg)

#define EMULATOR_COMPARISON(symbol, name)                                                                              \
    friend bool operator symbol(Narrow a, Narrow b) { return float(a) symbol float(b); }                               \
    friend bool __h##name(Narrow a, Narrow b) { return a symbol b; }
    EMULATOR_COMPARISON(==, eq)
    EMULATOR_COMPARISON(!=, neu)
    EMULATOR_COMPARISON(<, lt)
    EMULATOR_COMPARISON(<=, le)
    EMULATOR_COMPARISON(>, gt)
    EMULATOR_COMPARISON(>=, ge)
#undef EMULATOR_COMPARISON
    friend bool __hne(Narrow a, Narrow b) { return a < b || a > b; }
};

template <int fraction>
struct __attribute__((aligned(4))) NarrowPair {
    using One = Narrow<fraction>;
    using Pair = NarrowPair;
    One x, y;

    NarrowPair() = default;
    constexpr NarrowPair(One x, One y) : x(x), y(y) {}
    constexpr NarrowPair(RawPair<fraction> raw) : x(Raw<fraction>{raw.x}), y(Raw<fraction>{raw.y}) {}
    operator RawPair<fraction>() const { return __builtin_bit_cast(RawPair<fraction>, *this); }

    friend float __low2float(Pair a) { return a.x; }
    friend float __high2float(Pair a) { return a.y; }
    friend Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }

#define EMULATOR_PAIRWISE(name, single)                                                                                \
    friend Pair name(Pair a, Pair b) { return {single(a.x, b.x), single(a.y, b.y)}; }
    EMULATOR_PAIRWISE(__hadd2, __hadd)
    EMULATOR_PAIRWISE(__hsub2, __hsub)
    EMULATOR_PAIRWISE(__hmul2, __hmul)
    EMULATOR_PAIRWISE(__hadd2_rn, __hadd)
    EMULATOR_PAIRWISE(__hsub2_rn, __hsub)
    EMULATOR_PAIRWISE(__hmul2_rn, __hmul)
    EMULATOR_PAIRWISE(__h2div, __hdiv)
    EMULATOR_PAIRWISE(__hmin2, __hmin)
    EMULATOR_PAIRWISE(__hmax2, __hmax)
    EMULATOR_PAIRWISE(__heq2, __heq)
    EMULATOR_PAIRWISE(__hne2, __hne)
    EMULATOR_PAIRWISE(__hlt2, __hlt)
    EMULATOR_PAIRWISE(__hle2, __hle)
    EMULATOR_PAIRWISE(__hgt2, __hgt)
    EMULATOR_PAIRWISE(__hge2, __hge)
#undef EMULATOR_PAIRWISE
    friend Pair __hfma2(Pair a, Pair b, Pair c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
    friend Pair __hneg2(Pair a) { return {-a.x, -a.y}; }
    friend Pair __habs2(Pair a) { return {__habs(a.x), __habs(a.y)}; }
    EMULATOR_OPERATORS(Pair, __hadd2, __hsub2, __hmul2, __h2div, __hneg2)
    friend bool operator==(Pair a, Pair b) { return a.x == b.x && a.y == b.y; }
};
#undef EMULATOR_OPERATORS
#undef EMULATOR_OPERATOR

}

#define EMULATOR_FUNCTION(name, formula)                                                                               \
    template <int fraction>                                                                                            \
    inline emulator::Narrow<fraction> h##name(emulator::Narrow<fraction> value) {                                      \
        double x = value;                                                                                              \
        return formula;                                                                                                \
    }                                                                                                                  \
    template <int fraction>                                                                                            \
    inline emulator::NarrowPair<fraction> h2##name(emulator::NarrowPair<fraction> pair) {                              \
        return {h##name(pair.x), h##name(pair.y)};                                                                     \
    }
EMULATOR_FUNCTION(sqrt, sqrt(x))
EMULATOR_FUNCTION(rsqrt, 1 / sqrt(x))
EMULATOR_FUNCTION(rcp, 1 / x)
EMULATOR_FUNCTION(exp, exp(x))
EMULATOR_FUNCTION(exp2, exp2(x))
EMULATOR_FUNCTION(log, log(x))
EMULATOR_FUNCTION(log2, log2(x))
EMULATOR_FUNCTION(sin, sin(x))
EMULATOR_FUNCTION(cos, cos(x))
EMULATOR_FUNCTION(tanh, tanh(x))
EMULATOR_FUNCTION(rint, rint(x))
EMULATOR_FUNCTION(trunc, trunc(x))
EMULATOR_FUNCTION(ceil, ceil(x))
EMULATOR_FUNCTION(floor, floor(x))
#undef EMULATOR_FUNCTION

// __FROM2NAME_rn, _rz, _ru and _rd.
#define EMULATOR_TO_NARROW(from, From, name, One)                                                                      \
    inline One __##from##2##name##_rn(From value) { return {value, emulator::Rounding::nearest}; }                     \
    inline One __##from##2##name##_rz(From value) { return {value, emulator::Rounding::to_zero}; }                     \
    inline One __##from##2##name##_ru(From value) { return {value, emulator::Rounding::up}; }                          \
    inline One __##from##2##name##_rd(From value) { return {value, emulator::Rounding::down}; }

#define EMULATOR_NARROW_INTEGER(name, One, integer, Integer)                                                           \
    EMULATOR_TO_NARROW(integer, Integer, name, One)                                                                    \
    EMULATOR_TO_INTEGER(name, One, float, integer, Integer)

// The functions that have the format's name in theirs: "half" or "bfloat16".
#define EMULATOR_NARROW_NAMES(name, One, Pair)                                                                         \
    EMULATOR_TO_NARROW(float, float, name, One)                                                                        \
    EMULATOR_NARROW_INTEGER(name, One, short, short)                                                                   \
    EMULATOR_NARROW_INTEGER(name, One, ushort, unsigned short)                                                         \
    EMULATOR_NARROW_INTEGER(name, One, int, int)                                                                       \
    EMULATOR_NARROW_INTEGER(name, One, uint, unsigned)                                                                 \
    EMULATOR_NARROW_INTEGER(name, One, ll, long long)                                                                  \
    EMULATOR_NARROW_INTEGER(name, One, ull, unsigned long long)                                                        \
    inline One __float2##name(float value) { return value; }                                                           \
    inline One __double2##name(double value) { return value; }                                                         \
    inline float __##name##2float(One value) { return value; }                                                         \
    inline One __short_as_##name(short bits) { return __builtin_bit_cast(One, bits); }                                 \
    inline One __ushort_as_##name(unsigned short bits) { return __builtin_bit_cast(One, bits); }                       \
    inline short __##name##_as_short(One value) { return __builtin_bit_cast(short, value); }                           \
    inline unsigned short __##name##_as_ushort(One value) { return __builtin_bit_cast(unsigned short, value); }        \
    inline Pair make_##name##2(One low, One high) { return {low, high}; }                                              \
    inline Pair __halves2##name##2(One low, One high) { return {low, high}; }                                          \
    inline Pair __##name##2##name##2(One both) { return {both, both}; }                                                \
    inline Pair __float2##name##2_rn(float both) { return {both, both}; }                                              \
    inline Pair __floats2##name##2_rn(float low, float high) { return {low, high}; }                                   \
    inline Pair __float22##name##2_rn(float2 pair) { return {pair.x, pair.y}; }                                        \
    inline float2 __##name##22float2(Pair pair) { return {pair.x, pair.y}; }                                           \
    inline One __low2##name(Pair pair) { return pair.x; }                                                              \
    inline One __high2##name(Pair pair) { return pair.y; }                                                             \
    inline Pair __low2##name##2(Pair pair) { return {pair.x, pair.x}; }                                                \
    inline Pair __high2##name##2(Pair pair) { return {pair.y, pair.y}; }                                               \
    inline Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                                                \
    inline Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }
