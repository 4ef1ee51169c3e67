// What CUDA adds to <math.h>, which in C++ has the float overloads already. A GPU's approximate functions (__expf,
// rsqrtf, ...) follow the same formulas here, but may differ in their last bits.
#pragma once

#include <math.h>
#include <stdlib.h>
#include <type_traits>

// ---- Bit casts ----

inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
inline int __double2hiint(double value) { return int(__double_as_longlong(value) >> 32); }
inline int __double2loint(double value) { return int(__double_as_longlong(value)); }
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double(1ull * unsigned(high) << 32 | unsigned(low));
}

// ---- min and max. As in C's arithmetic, unsigned wins over signed, and double over float. ----

#define EMULATOR_INTEGER_EXTREMES(T, A, B)                                                                             \
    constexpr T min(A a, B b) { return (T)a < (T)b ? (T)a : (T)b; }                                                    \
    constexpr T max(A a, B b) { return (T)a > (T)b ? (T)a : (T)b; }
#define EMULATOR_EXTREMES(T)                                                                                           \
    EMULATOR_INTEGER_EXTREMES(T, T, T)                                                                                 \
    EMULATOR_INTEGER_EXTREMES(unsigned T, unsigned T, T)                                                               \
    EMULATOR_INTEGER_EXTREMES(unsigned T, T, unsigned T)                                                               \
    EMULATOR_INTEGER_EXTREMES(unsigned T, unsigned T, unsigned T)
EMULATOR_EXTREMES(int)
EMULATOR_EXTREMES(long)
EMULATOR_EXTREMES(long long)
#undef EMULATOR_EXTREMES
#undef EMULATOR_INTEGER_EXTREMES

// A NaN loses to a number, and -0 is less than +0.
#define EMULATOR_EXTREMES(T, A, B)                                                                                     \
    inline T min(A a, B b) { return a < b || b != b || (a == b && signbit(a)) ? a : b; }                               \
    inline T max(A a, B b) { return a > b || b != b || (a == b && signbit(b)) ? a : b; }
EMULATOR_EXTREMES(float, float, float)
EMULATOR_EXTREMES(double, float, double)
EMULATOR_EXTREMES(double, double, float)
EMULATOR_EXTREMES(double, double, double)
#undef EMULATOR_EXTREMES

// ---- Functions ----

// Some versions of glibc declare these names, so the definitions must agree with its declarations.
extern "C" {
inline double rsqrt(double x) noexcept { return double(1 / sqrtl(x)); }
inline float rsqrtf(float x) noexcept { return float(1 / sqrt(double(x))); }
inline float __expf(float x) noexcept { return exp2f(x * float(M_LOG2E)); }
inline float __exp10f(float x) noexcept { return exp2f(x * float(M_LN10 / M_LN2)); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __logf(float x) noexcept { return log2f(x) * float(M_LN2); }
inline float __log10f(float x) noexcept { return log2f(x) * float(M_LN2 / M_LN10); }
inline float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline void __sincosf(float x, float *sine, float *cosine) noexcept { *sine = sinf(x), *cosine = cosf(x); }
}

inline float rsqrt(float x) { return rsqrtf(x); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline float normcdff(float x) { return float(normcdf(double(x))); }
inline float normcdf(float x) { return normcdff(x); }
inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
inline float fdividef(float x, float y) { return x / y; }

// It multiplies by a reciprocal, which is 0 where it would be subnormal.
inline float __fdividef(float x, float y) { return fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y; }

#define EMULATOR_ARITHMETIC(letter, T)                                                                                 \
    inline T __##letter##add_rn(T a, T b) { return a + b; }                                                            \
    inline T __##letter##sub_rn(T a, T b) { return a - b; }                                                            \
    inline T __##letter##mul_rn(T a, T b) { return a * b; }                                                            \
    inline T __##letter##div_rn(T a, T b) { return a / b; }                                                            \
    inline T __##letter##rcp_rn(T a) { return 1 / a; }                                                                 \
    inline T __##letter##sqrt_rn(T a) { return sqrt(a); }
EMULATOR_ARITHMETIC(f, float)
EMULATOR_ARITHMETIC(d, double)
#undef EMULATOR_ARITHMETIC
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }

// libm's writes would go unchecked, so these results pass through local variables.
namespace emulator {

template <class Real>
inline void checked_sincos(typename std::remove_cv<Real>::type x, Real *sine, Real *cosine) {
    *sine = sin(x), *cosine = cos(x);
}
template <class Real>
inline Real checked_modf(typename std::remove_cv<Real>::type x, Real *whole) {
    Real local, fraction = std::modf(x, &local);
    return *whole = local, fraction;
}
template <class Real>
inline auto checked_frexp(Real x, int *exponent) {
    int local;
    auto fraction = std::frexp(x, &local);
    return *exponent = local, fraction;
}

}
using emulator::checked_sincos, emulator::checked_modf, emulator::checked_frexp;
namespace std {
using emulator::checked_modf, emulator::checked_frexp;
}
#define sincos checked_sincos
#define sincosf checked_sincos<float>
#define modf checked_modf
#define modff checked_modf<float>
#define frexp checked_frexp
#define frexpf checked_frexp<float>

// ---- Conversions ----

namespace emulator {

// A whole number as the nearest Integer. NaN gives 0, or the top bit alone if either type has 64 bits.
template <class Integer, class Real>
inline Integer saturate(Real whole) {
    constexpr Integer top_bit = Integer(1ull << (8 * sizeof(Integer) - 1));
    constexpr Integer lowest = top_bit < 0 ? top_bit : 0, highest = Integer(~lowest);
    if (whole != whole)
        return sizeof(Integer) == 8 || sizeof(Real) == 8 ? top_bit : 0;
    return whole <= Real(lowest) ? lowest : whole >= Real(highest) ? highest : Integer(whole);
}

}

// __FROM2TO_rn, _rz, _ru and _rd, of a type that `Real` holds exactly.
#define EMULATOR_TO_INTEGER(from, From, Real, to, To)                                                                  \
    inline To __##from##2##to##_rn(From value) { return emulator::saturate<To>(rint(Real(value))); }                   \
    inline To __##from##2##to##_rz(From value) { return emulator::saturate<To>(trunc(Real(value))); }                  \
    inline To __##from##2##to##_ru(From value) { return emulator::saturate<To>(ceil(Real(value))); }                   \
    inline To __##from##2##to##_rd(From value) { return emulator::saturate<To>(floor(Real(value))); }

#define EMULATOR_CONVERSIONS(name, Integer)                                                                            \
    EMULATOR_TO_INTEGER(float, float, float, name, Integer)                                                            \
    EMULATOR_TO_INTEGER(double, double, double, name, Integer)                                                         \
    inline float __##name##2float_rn(Integer value) { return float(value); }                                           \
    inline double __##name##2double_rn(Integer value) { return double(value); }
EMULATOR_CONVERSIONS(int, int)
EMULATOR_CONVERSIONS(uint, unsigned)
EMULATOR_CONVERSIONS(ll, long long)
EMULATOR_CONVERSIONS(ull, unsigned long long)
#undef EMULATOR_CONVERSIONS
inline float __double2float_rn(double value) { return float(value); }
