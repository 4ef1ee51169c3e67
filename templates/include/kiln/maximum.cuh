// The greater of two numbers, or a NaN if either is one, which `fmax` would drop.
#pragma once

namespace kiln {

template <class Number>
__device__ Number maximum(Number a, Number b) {
    return a > b || a != a ? a : b;
}

#if __CUDA_ARCH__ >= 800
__device__ inline float maximum(float a, float b) {
    float result;
    asm("max.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
    return result;
}
#endif

}
