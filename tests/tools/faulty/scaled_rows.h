// y = x * factors, a factor for each column. The op promises invariance, which `drift` breaks in the last bit.
#pragma once

#include <kiln/language.cuh>

namespace scaled_rows {

enum Drift { steady, follows_m, follows_place, follows_neighbour, follows_alignment, follows_variant };
enum Order { by_row, by_column };

constexpr Drift drift =
    one_of({steady, follows_m, follows_place, follows_neighbour, follows_alignment, follows_variant}, steady);
constexpr Order order = one_of({by_row, by_column}, by_row);
Dim m, n;

inline auto matrix() { return order == by_row ? Extents{m, n} : Extents{n, m}; }
In x{f32, matrix()}, factors{f32, {n}};
Scalar scale{f32, 1.0};
Out y{f32, matrix()};

inline auto rules() {
    invariant(y, m);
    test_range(scale, 2, 3);
}

}
