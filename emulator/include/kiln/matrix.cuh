// The twin of templates/include/kiln/matrix.cuh. Each call rounds once, to nearest.
#pragma once

#include <cuda_fp16.h>

namespace kiln {

// Its arrays are its own, and checking each access to them would take most of the time.
__attribute__((no_sanitize("thread", "undefined"))) inline float4 emulated_product(float4 sums, uint4 a, uint2 b) {
    uint64_t upper[EMULATOR_WARP_SIZE], lower[EMULATOR_WARP_SIZE], columns[EMULATOR_WARP_SIZE];
    const char *what = "a matrix product";
    if (emulator_gather(~0u, a.x | uint64_t(a.z) << 32, upper, what) != ~0u)
        emulator_trap("multiplied matrices without all 32 lanes of its warp");
    emulator_gather(~0u, a.y | uint64_t(a.w) << 32, lower, what);
    emulator_gather(~0u, b.x | uint64_t(b.y) << 32, columns, what);

    unsigned row = emulator_lane() / 4, column = emulator_lane() % 4 * 2;
    double totals[4] = {sums.x, sums.y, sums.z, sums.w};
    for (unsigned lane = 0; lane < 4; lane++) {
        for (int shift = 0; shift < 64; shift += 16) {
            auto value = [=](uint64_t halves) { return double(float(__ushort_as_half(uint16_t(halves >> shift)))); };
            double left[2] = {value(upper[4 * row + lane]), value(lower[4 * row + lane])};
            double right[2] = {value(columns[4 * column + lane]), value(columns[4 * column + 4 + lane])};
            for (int i = 0; i < 4; i++)
                totals[i] += left[i / 2] * right[i % 2];
        }
    }
    return {float(totals[0]), float(totals[1]), float(totals[2]), float(totals[3])};
}

inline void multiply_add(float (&sums)[4], uint4 a, uint2 b) {
    float4 result = emulated_product({sums[0], sums[1], sums[2], sums[3]}, a, b);
    sums[0] = result.x, sums[1] = result.y, sums[2] = result.z, sums[3] = result.w;
}

inline void multiply_add(float (&sums)[4], uint2 a, unsigned b) { multiply_add(sums, {a.x, a.y, 0, 0}, uint2{b, 0}); }

}
