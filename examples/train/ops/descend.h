// A step of gradient descent. In bf16, a weight would lose every step below 1/512 of itself, so the steps go to a
// master in f32, and the products get a rounded copy.
//
//     master -= rate * gradient
//     rounded = master
#pragma once

#include <kiln/language.cuh>

namespace descend {

Dim n;

In gradient{f32, {n}};
Scalar rate{f32};
InOut master{f32, {n}};
Out rounded{bf16, {n}, optional};

inline auto rules() { test_range(rate, 0.25, 0.75); }

}
