// The twin of templates/include/kiln/matrix.cuh. Each product rounds once, to nearest.
#pragma once

#include <kiln/types.cuh>

// For functions whose arrays are their own, where checking each access would take most of the time.
#define KILN_UNCHECKED __attribute__((no_sanitize("thread", "undefined")))

namespace kiln {

template <Type type>
KILN_UNCHECKED float4 emulated_product(float4 sums, uint4 a, uint2 b) {
    uint64_t upper[EMULATOR_WARP_SIZE], lower[EMULATOR_WARP_SIZE], columns[EMULATOR_WARP_SIZE];
    const char *what = "a matrix product";
    if (emulator_gather(~0u, a.x | uint64_t(a.z) << 32, upper, what) != ~0u)
        emulator_trap("multiplied matrices without all 32 lanes of its warp");
    emulator_gather(~0u, a.y | uint64_t(a.w) << 32, lower, what);
    emulator_gather(~0u, b.x | uint64_t(b.y) << 32, columns, what);

    unsigned row = emulator_lane() / 4, column = emulator_lane() % 4 * 2;
    double totals[4] = {sums.x, sums.y, sums.z, sums.w};
    for (unsigned lane = 0; lane < 4; lane++) {
        for (int shift = 0; shift < 64; shift += type == f32 ? 32 : 16) {
            auto value = [=](uint64_t elements) -> double {
                uint32_t bits = uint32_t(elements >> shift);
                if (type == f16)
                    return float(__ushort_as_half(uint16_t(bits)));
                return __builtin_bit_cast(float, type == bf16 ? bits << 16 : bits & ~0x1fffu);
            };
            double left[2] = {value(upper[4 * row + lane]), value(lower[4 * row + lane])};
            double right[2] = {value(columns[4 * column + lane]), value(columns[4 * column + 4 + lane])};
            for (int i = 0; i < 4; i++)
                totals[i] += left[i / 2] * right[i % 2];
        }
    }
    return {float(totals[0]), float(totals[1]), float(totals[2]), float(totals[3])};
}

template <Type type = f16>
void multiply_add(float (&sums)[4], uint4 a, uint2 b) {
    float4 result = emulated_product<type>({sums[0], sums[1], sums[2], sums[3]}, a, b);
    sums[0] = result.x, sums[1] = result.y, sums[2] = result.z, sums[3] = result.w;
}

inline void multiply_add(float (&sums)[4], uint2 a, unsigned b) { multiply_add(sums, {a.x, a.y, 0, 0}, uint2{b, 0}); }

template <bool transposes>
KILN_UNCHECKED uint4 emulated_matrices(const void *row) {
    uint64_t own[2], halves[2][EMULATOR_WARP_SIZE];
    emulator_load(own, row, 16, 16);
    for (int half = 0; half < 2; half++)
        if (emulator_gather(~0u, own[half], halves[half], "a load of matrices") != ~0u)
            emulator_trap("loaded matrices without all 32 lanes of its warp");

    unsigned g = emulator_lane() / 4, t = emulator_lane() % 4, words[4]{};
    for (unsigned i = 0; i < 8; i++) {
        unsigned pair = 2 * t + i % 2, line = i / 2 * 8 + (transposes ? pair : g), element = transposes ? g : pair;
        words[i / 2] |= unsigned(uint16_t(halves[element / 4][line] >> element % 4 * 16)) << i % 2 * 16;
    }
    return {words[0], words[1], words[2], words[3]};
}

inline uint4 load_matrices(const void *row) { return emulated_matrices<false>(row); }
inline uint4 load_transposed(const void *row) { return emulated_matrices<true>(row); }

}

#undef KILN_UNCHECKED
