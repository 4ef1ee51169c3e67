// Up to 16 bytes of floating-point elements that move in one access and stay packed in registers.
#pragma once

#include <kiln/options.cuh>

namespace kiln {

template <int bytes>
struct BitsOf;
// clang-format off
template <> struct BitsOf<2> { using type = unsigned short; };
template <> struct BitsOf<4> { using type = unsigned; };
template <> struct BitsOf<8> { using type = uint2; };
template <> struct BitsOf<16> { using type = uint4; };
// clang-format on

template <class To, class From>
__device__ To bit_cast(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class T, int count>
struct Array {
    static constexpr int size = count;
    T at[count];
    __device__ T &operator[](int i) { return at[i]; }
    __device__ const T &operator[](int i) const { return at[i]; }
};

// What an access tells the L2 cache: that the line may be wanted again, or that it should be the first to go.
enum class Reuse { likely, never };

template <Type type, int width>
struct Vector {
    using Bits = typename BitsOf<width * size_of(type)>::type;
    using Values = Array<Element<wide_type(type)>, width>;
    static constexpr bool paired = size_of(type) == 2 && width > 1;

    Bits bits;

    // The address must be a multiple of the vector's size. Intrinsics, because nvcc may split a plain access.
    template <Reuse reuse = Reuse::likely>
    __device__ static Vector load(const Element<type> *address) {
        auto *source = reinterpret_cast<const Bits *>(address);
        return {reuse == Reuse::never ? __ldcs(source) : __ldca(source)};
    }

    template <Reuse reuse = Reuse::likely>
    __device__ void store(Element<type> *address) const {
        auto *destination = reinterpret_cast<Bits *>(address);
        if constexpr (reuse == Reuse::never)
            __stcs(destination, bits);
        else
            __stwb(destination, bits);
    }

    __device__ Values widen() const {
        if constexpr (paired) {
            auto words = bit_cast<Array<unsigned, width / 2>>(bits);
            Array<float2, width / 2> pairs;
#pragma unroll
            for (int i = 0; i < width / 2; i++)
                pairs[i] = type == f16 ? __half22float2(bit_cast<__half2>(words[i]))
                                       : float2{__uint_as_float(words[i] << 16), __uint_as_float(words[i] & ~0xffffu)};
            return bit_cast<Values>(pairs);
        } else if constexpr (size_of(type) == 2) {
            return {float(bit_cast<Element<type>>(bits))};
        } else {
            return bit_cast<Values>(bits);
        }
    }

    // To nearest, ties to even.
    __device__ static Vector round(const Values &values) {
        if constexpr (paired) {
            Array<unsigned, width / 2> words;
#pragma unroll
            for (int i = 0; i < width / 2; i++)
                words[i] = type == f16 ? bit_cast<unsigned>(__floats2half2_rn(values[2 * i], values[2 * i + 1]))
                                       : bit_cast<unsigned>(__floats2bfloat162_rn(values[2 * i], values[2 * i + 1]));
            return {bit_cast<Bits>(words)};
        } else if constexpr (size_of(type) == 2) {
            return {bit_cast<Bits>(Element<type>(values[0]))};
        } else {
            return {bit_cast<Bits>(values)};
        }
    }
};

// values += factor * tensor[0 .. width): the step by which an epilogue adds the old output or a residual.
template <Type type, class Wide, int width>
__device__ void add_scaled(Array<Wide, width> &values, Wide factor, const Element<type> *tensor) {
    auto terms = Vector<type, width>::load(tensor).widen();
#pragma unroll
    for (int i = 0; i < width; i++)
        values[i] = fma(factor, terms[i], values[i]);
}

// Starts to bring an address's sector into L2, without waiting for it.
__device__ inline void prefetch(const void *address) { asm volatile("prefetch.global.L2 [%0];" : : "l"(address)); }

}
