// Up to 16 bytes of floating-point elements that move in one access and stay packed in registers.
#pragma once

#include <kiln/arithmetic.cuh>
#include <kiln/memory.cuh>
#include <kiln/options.cuh>

namespace kiln {

template <class T, int count>
struct Array {
    static constexpr int size = count;
    T at[count];
    __device__ T &operator[](int i) { return at[i]; }
    __device__ const T &operator[](int i) const { return at[i]; }
};

template <class To, class From>
__device__ To bit_cast(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// The element in the low or the high half of a word.
template <Type type>
__device__ float widen_half(unsigned word, bool high) {
    if constexpr (type == bf16)
        return __uint_as_float(high ? word & 0xffff0000 : word << 16);
    else
        return __half2float(__ushort_as_half(high ? word >> 16 : word));
}

template <Type type, int width>
struct Vector {
    static constexpr int bytes = width * size_of(type), size = (bytes + 3) / 4;
    using Values = Array<Element<wide_type(type)>, width>;

    alignas(4 * size) unsigned words[size];

    // The address must be a multiple of the vector's size. If the access is not `wanted`, nothing happens.
    template <Reuse reuse = Reuse::likely>
    __device__ void load(const Element<type> *address, bool wanted = true) {
        load_if<reuse, bytes>(wanted, words, address);
    }

    template <Reuse reuse = Reuse::likely>
    __device__ void store(Element<type> *address, bool wanted = true) const {
        store_if<reuse, bytes>(wanted, words, address);
    }

    __device__ static Vector at(const Element<type> *address) {
        Vector vector{};
        vector.load(address);
        return vector;
    }

    __device__ Values widen() const {
        Values values;
#pragma unroll
        for (int i = 0; i < width; i++) {
            if constexpr (type == f64)
                values.at[i] = __hiloint2double(words[2 * i + 1], words[2 * i]);
            else if constexpr (type == f32)
                values.at[i] = __uint_as_float(words[i]);
            else
                values.at[i] = widen_half<type>(words[i / 2], i % 2);
        }
        return values;
    }

    __device__ static Vector round(const Values &values) {
        Vector vector;
#pragma unroll
        for (int i = 0; i < size; i++) {
            if constexpr (type == f64)
                vector.words[i] = i % 2 ? __double2hiint(values.at[i / 2]) : __double2loint(values.at[i / 2]);
            else if constexpr (type == f32)
                vector.words[i] = __float_as_uint(values.at[i]);
            else
                vector.words[i] = round_pair<type>(values.at[2 * i], width > 1 ? values.at[(2 * i + 1) % width] : 0);
        }
        return vector;
    }
};

// values += factor * vector: the step by which an epilogue adds the old output or a residual.
template <Type type, class Wide, int width>
__device__ void add_scaled(Array<Wide, width> &values, Wide factor, const Vector<type, width> &vector) {
    auto terms = vector.widen();
#pragma unroll
    for (int i = 0; i < width; i++)
        values[i] = fma(factor, terms[i], values[i]);
}

}
