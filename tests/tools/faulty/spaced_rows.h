// y = 2 * x, whose rows have strides. Each `lapse` is a mistake that dense rows would hide.
#pragma once

#include <kiln/language.cuh>

namespace spaced_rows {

enum Lapse { no_lapse, writes_gap, reads_gap, swaps_strides, rounds_stride, overruns_vector, follows_stride };

constexpr Lapse lapse =
    one_of({no_lapse, writes_gap, reads_gap, swaps_strides, rounds_stride, overruns_vector, follows_stride}, no_lapse);
Dim m, n, ld_x = 0, ld_y = 0;

In x{f32, {m, n}};
Out y{f32, {m, n}};

inline auto x_stride() { return ld_x == 0 ? int64_t(n) : int64_t(ld_x); }
inline auto y_stride() { return ld_y == 0 ? int64_t(n) : int64_t(ld_y); }

inline auto rules() {
    row_stride(x, x_stride());
    row_stride(y, y_stride());
    if (x_stride() == y_stride())
        may_alias(y, x);
    invariant(y, m);
}

}
