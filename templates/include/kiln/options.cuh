// Key fields' values that several families share.
#pragma once

#include <kiln/types.cuh>

namespace kiln {

enum Layout { nchw = 1, nhwc };
enum Activation { none = 1, relu, relu6, leaky_relu, silu, gelu };

// How products are added up: by fused multiply-adds in ascending order, or on the tensor cores where there are any.
enum Math { strict = 1, tensor };

// The type of sums, statistics and scalars that go with data of this type.
constexpr Type wide_type(Type type) { return type == f64 ? f64 : f32; }

}
