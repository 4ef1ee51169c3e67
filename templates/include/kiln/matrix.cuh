// A warp's product of small matrices on the tensor cores: sums[16, 8] += a[16, k] @ b[k, 8], with f16 operands, two to
// a word, and f32 sums. All 32 lanes must call it. Lane 4 * g + t holds, the lower index in the lower half:
//
//     a.x  a[g, 2t], a[g, 2t + 1]      a.y  the same of row g + 8      a.z, a.w  both again, 8 columns on
//     b.x  b[2t, g], b[2t + 1, g]      b.y  the same, 8 rows on
//     sums[0], sums[1]  [g, 2t], [g, 2t + 1]      sums[2], sums[3]  the same of row g + 8
//
// Products are exact, but they are added with truncation, so a long sum of one sign drifts toward zero.
#pragma once

namespace kiln {

// k = 8
__device__ inline void multiply_add(float (&sums)[4], uint2 a, unsigned b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(b));
}

// k = 16
__device__ inline void multiply_add(float (&sums)[4], uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
        " {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
    multiply_add(sums, uint2{a.x, a.y}, b.x);
    multiply_add(sums, uint2{a.z, a.w}, b.y);
#endif
}

}
