// An op for the tests of whole builds. Some of its names are keywords or macros in a C program.
#pragma once

#include <kiln/language.cuh>

namespace blend {

enum Mode { once, twice };
constexpr Type dtype = one_of({f32, f64}, f32);
constexpr Mode mode = one_of({once, twice}, twice);
Dim n, restrict = 3;

In x{dtype, {n}}, complex{i32, {n}, optional};
Scalar gain{f32, 0.1}, offset{i64, 7};
Out y{f32, {n}};

}
