// Exchanges within a block.
#pragma once

#include <kiln/vector.cuh>

namespace kiln {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xffffffff;

// Replaces each word of a value by what `exchange` makes of it. T is any whole number of words.
template <class T, class Exchange>
__device__ T exchange_words(const T &value, Exchange exchange) {
    auto words = bit_cast<Array<unsigned, sizeof(T) / 4>>(value);
#pragma unroll
    for (unsigned &word : words.at)
        word = exchange(word);
    return bit_cast<T>(words);
}

// The value that lane `source` of this warp holds. All 32 lanes must call it.
template <class T>
__device__ T shuffle(const T &value, int source) {
    return exchange_words(value, [=](unsigned word) { return __shfl_sync(whole_warp, word, source); });
}

// The same from the lane whose number differs from this one's by `mask`.
template <class T>
__device__ T shuffle_xor(const T &value, int mask) {
    return exchange_words(value, [=](unsigned word) { return __shfl_xor_sync(whole_warp, word, mask); });
}

// The greatest of the 32 lanes' values.
__device__ inline unsigned warp_maximum(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(whole_warp, value);
#else
    for (int mask = 1; mask < warp_size; mask *= 2)
        value = max(value, shuffle_xor(value, mask));
    return value;
#endif
}

// The memory that the launch's `shared(bytes)` asked for.
template <class T>
__device__ T *dynamic_shared() {
    extern __shared__ uint4 dynamic_shared_memory[];
    return reinterpret_cast<T *>(dynamic_shared_memory);
}

}
