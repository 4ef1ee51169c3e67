// y[i] = the sum of row i of x, plus bias. `field` says which entrants the template offers the tuner.
#pragma once

#include <kiln/language.cuh>

namespace race {

enum Field { fair, close, unfair, deadly, bad_start, all_bad };

constexpr Field field = one_of({fair, close, unfair, deadly, bad_start, all_bad}, fair);
Dim m, k = 33;

In x{f32, {m, k}}, bias{f32, {m}, optional};
Out y{f32, {m}};

inline auto rules() {
    invariant(y, m);
    test_range(x, 1, 2);
    sample(m, 40);
}

}
