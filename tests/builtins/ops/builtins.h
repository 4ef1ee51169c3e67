// Each thread applies a group of CUDA's built-ins to its four operands, and lists the results. Every value travels as
// its bits, in the low end of 64.
#pragma once

#include <kiln/language.cuh>

namespace builtins {

enum Group { widening = 1, narrowing, halves, reals, integers, shuffles, votes, atomics, teams };
constexpr Group group = one_of({widening, narrowing, halves, reals, integers, shuffles, votes, atomics, teams});
Dim count, results;

In x{u64, {4, count}};
InOut cells{u64, {32}, optional}; // for all threads together
Out y{u64, {results, count}};

inline auto rules() {
    require(count % 128 == 0, "count={count} must be a multiple of 128");
    require(group != atomics || given(cells), "the atomics need cells");
}

}
