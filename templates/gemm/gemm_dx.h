// The gradient of a linear layer's input.
//
//     dx[m, k] = alpha * dy[m, n] @ weight^T + beta * dx
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace gemm_dx {

constexpr bool has_wide_output = false;
#include "key.cuh"

In dy{dtype, {m, n}}, weight{dtype, weight_extents()};
Out dx{out_dtype, {m, k}};
Scalar alpha{wide, 1.0}, beta{wide, 0.0};

inline auto rules() {
    key_rules(dx, alpha, beta);
    row_stride(dy, y_stride());
    row_stride(dx, x_stride());
    sample(ld_x, 0);
    sample(ld_y, 0);
    invariant(dx, m);
}

}
