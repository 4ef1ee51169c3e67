// y = 3 * x + beta * y, by kernels that have the flaw that the key names.
#pragma once

#include <kiln/language.cuh>

namespace triple {

enum Flaw { no_flaw, past_tile, strays_in_workspace, depends_on_order, never_ends, bad_reference, serves_nothing };

constexpr Flaw flaw = one_of(
    {no_flaw, past_tile, strays_in_workspace, depends_on_order, never_ends, bad_reference, serves_nothing}, no_flaw);
constexpr Type dtype = one_of({f32, f16}, f32);
Dim n;

In x{dtype, {n}};
Scalar beta{f32, 0.0};
Out y{dtype, {n}}, multiprocessors{i64, {1}, seldom};

inline auto rules() { test_range(beta, 1, 2); }

}
