// An op whose recipes ask all that a recipe can of a loader. Its kernels never run.
#pragma once

#include <kiln/language.cuh>

namespace medley {

Dim rows, columns;

In x{f16, {rows, columns}}, bias{f32, {columns}, optional}, extra{u8, {rows, columns}, optional};
InOut counts{i32, {4}, seldom};
Out y{f32, {rows, columns}};
Scalar scale{f32, 0.1}, step{i16, -3}, ratio{f64, 0.3};

inline auto rules() {
    require(aligned(counts, 8), "counts must be 8-byte aligned");
    domain(scale, 0, 10);
}

}
