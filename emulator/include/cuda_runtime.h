// CUDA C++ for g++. Like nvcc's header of this name, it comes before every unit.
#pragma once

#include <cstring>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <emulator/calls.h>
#include <emulator/kernel.h>

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define CUDART_VERSION 13000
#define __CUDA_ARCH__ 800

// g++ does not check the structs that a call takes or returns, so a kernel inlines all that it calls.
#define __global__ __attribute__((flatten))
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __noinline__
#define __forceinline__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)

// Only `thread_local` fits wherever __shared__ does. The emulator gives each block, not each thread, its own copy:
// see shared.c.
#define __shared__ thread_local __attribute__((aligned(EMULATOR_SHARED_SLOT_BYTES)))

// CUDA lets `alignas` follow __shared__, where C++ allows only an attribute.
namespace emulator {
template <class T>
constexpr size_t alignment() {
    return alignof(T);
}
template <size_t bytes>
constexpr size_t alignment() {
    return bytes;
}
}
#define alignas(...) __attribute__((aligned(::emulator::alignment<__VA_ARGS__>())))

#define asm _Pragma("GCC error \"the emulator cannot run inline PTX; use a primitive from <kiln/...>\"") __asm__

#include <builtins/vectors.h>

// Constant for each thread: the emulator changes them only when it changes threads.
extern "C" __attribute__((visibility("hidden"))) const uint3 threadIdx, blockIdx;
extern "C" __attribute__((visibility("hidden"))) const dim3 blockDim, gridDim;
constexpr int warpSize = EMULATOR_WARP_SIZE;

// Only PTX could use the result.
inline size_t __cvta_generic_to_shared(const void *address) { return reinterpret_cast<size_t>(address); }

#include <builtins/bytes.h>
#include <builtins/integers.h>
#include <builtins/math.h>
#include <builtins/memory.h>
#include <builtins/warp.h>
