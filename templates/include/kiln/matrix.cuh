// A warp's product of small matrices on the tensor cores: sums[16, 8] += a[16, k] @ b[k, 8], with f16 operands, two to
// a word, and f32 sums. All 32 lanes must call it. Lane 4 * g + t holds, the lower index in the lower half:
//
//     a.x  a[g, 2t], a[g, 2t + 1]      a.y  the same of row g + 8      a.z, a.w  both again, 8 columns on
//     b.x  b[2t, g], b[2t + 1, g]      b.y  the same, 8 rows on
//     sums[0], sums[1]  [g, 2t], [g, 2t + 1]      sums[2], sums[3]  the same of row g + 8
//
// Products are exact, but they are added with truncation, so a long sum of one sign drifts toward zero.
#pragma once

#include <kiln/types.cuh>

namespace kiln {

// k = 8
__device__ inline void multiply_add(float (&sums)[4], uint2 a, unsigned b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(b));
}

// k = 16. From sm_80 the type may also be bf16, or f32 with k = 8. Each word is then one number, at column t of `a` or
// row t of `b`, or 4 on. Its last 13 bits are ignored, even a NaN's.
template <Type type = f16>
__device__ void multiply_add(float (&sums)[4], uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
#define KILN_MULTIPLY(form)                                                                                            \
    asm("mma.sync.aligned.m16n8" form ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"           \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                                   \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y))
    if constexpr (type == f16)
        KILN_MULTIPLY("k16.row.col.f32.f16.f16");
    else if constexpr (type == bf16)
        KILN_MULTIPLY("k16.row.col.f32.bf16.bf16");
    else
        KILN_MULTIPLY("k8.row.col.f32.tf32.tf32");
#undef KILN_MULTIPLY
#else
    static_assert(type == f16, "before sm_80 the tensor cores take only f16");
    multiply_add(sums, uint2{a.x, a.y}, b.x);
    multiply_add(sums, uint2{a.z, a.w}, b.y);
#endif
}

// Four matrices of 8 rows of 16 bytes, from shared memory. Lane 8 * i + r gives the address of row r of matrix i, and
// word i of lane 4 * g + t gets word t of that matrix's row g.
__device__ inline uint4 load_matrices(const void *row) {
    uint4 words;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(unsigned(__cvta_generic_to_shared(row)))
                 : "memory");
    return words;
}

// The same, but the word has the 16-bit elements g of rows 2t and 2t + 1.
__device__ inline uint4 load_transposed(const void *row) {
    uint4 words;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(unsigned(__cvta_generic_to_shared(row)))
                 : "memory");
    return words;
}

}
