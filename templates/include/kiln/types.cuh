// Element types, by the names that keys use.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>

namespace kiln {

// The numbers are those of kiln_type in kiln.h.
enum Type { f16 = 1, bf16, f32, f64, i8, u8, i16, u16, i32, u32, i64, u64 };

constexpr int64_t size_of(Type type) {
    return type == i8 || type == u8                                    ? 1
           : type == f16 || type == bf16 || type == i16 || type == u16 ? 2
           : type == f32 || type == i32 || type == u32                 ? 4
                                                                       : 8;
}

template <Type>
struct ElementOf;
// clang-format off
template <> struct ElementOf<f16> { using type = __half; };
template <> struct ElementOf<bf16> { using type = __nv_bfloat16; };
template <> struct ElementOf<f32> { using type = float; };
template <> struct ElementOf<f64> { using type = double; };
template <> struct ElementOf<i8> { using type = int8_t; };
template <> struct ElementOf<u8> { using type = uint8_t; };
template <> struct ElementOf<i16> { using type = int16_t; };
template <> struct ElementOf<u16> { using type = uint16_t; };
template <> struct ElementOf<i32> { using type = int32_t; };
template <> struct ElementOf<u32> { using type = uint32_t; };
template <> struct ElementOf<i64> { using type = int64_t; };
template <> struct ElementOf<u64> { using type = uint64_t; };
// clang-format on

// The C++ type of a tensor's elements.
template <Type type>
using Element = typename ElementOf<type>::type;

}
