// Ops whose extents are related as those of a GEMM, a convolution and a quantised product are, and one with a bug.
#pragma once

#include <kiln/language.cuh>

namespace product {
enum WeightLayout { kn = 1, nk };
constexpr WeightLayout weight_layout = one_of({kn, nk}, kn);
Dim m, k, n, ld_y = 0;
In x{f32, {m, k}},
    weight{f32, {weight_layout == kn ? int64_t(k) : int64_t(n), weight_layout == kn ? int64_t(n) : int64_t(k)}};
In bias{f32, {n}, optional};
Out y{f32, {m, ld_y == 0 ? int64_t(n) : int64_t(ld_y)}};
}

namespace add_rows {
Dim m, n, ld_x = 0, ld_y = 0;
In x{f32, {m, n}}, bias{f32, {n}}, residual{f32, {m, n}, optional};
Out y{f32, {m, n}};

inline auto stride_of(int64_t ld) { return ld == 0 ? int64_t(n) : ld; }

inline auto rules() {
    row_stride(x, stride_of(ld_x));
    row_stride(residual, stride_of(ld_y));
    row_stride(y, stride_of(ld_y));
}
}

namespace window {
Dim c, w, s, stride = 1;
In x{f32, {c, w}};
Out y{f32, {c, (w - s) / stride + 1}};
}

namespace blocks {
Dim n, k;
In weight{u8, {n, k / 32 * 18}};
Out y{u64, {n, k}};
Scalar value{u64}, unused{i64, 0};
}

// A wrong split of x would go unnoticed in these two, once the optional tensor is left out.
namespace softmax {
Dim m, n;
In x{f32, {m, n}};
Out row_max{f32, {m}, optional};
}

namespace scale_each {
Dim n, c, spatial;
In x{f32, {n, c, spatial}}, scale{f32, {c, spatial}, optional};
}

// No default settles the rank of its weight.
namespace weigh {
enum Sharing { by_column = 1, by_element };
constexpr Sharing sharing = one_of({by_column, by_element});
Dim m, n;
In weight{f32, sharing == by_column ? Extents{n} : Extents{m, n}};
}

namespace overrun {
Dim n;
In x{f32, {n}};
Out y{f32, {n}};
}
