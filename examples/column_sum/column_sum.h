// An op of your own: y[j] = scale * (the sum of x[i, j] over i) + bias[j]
#pragma once

#include <kiln/language.cuh>

namespace column_sum {

constexpr Type dtype = one_of({f16, f32, f64}, f32);
constexpr Type wide = dtype == f64 ? f64 : f32;
Dim m, n;

In x{dtype, {m, n}}, bias{wide, {n}, optional};
Scalar scale{wide, 1.0};
Out y{wide, {n}};

inline auto rules() {
    require(n >= 1, "n={n} must be positive");
    flops(m * n);
    sample(m, 3000);
    test_range(scale, 2, 3);
}

}
