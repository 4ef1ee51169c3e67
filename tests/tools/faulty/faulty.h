// y = scale * x + bias, by a kernel that has the fault that the key names.
#pragma once

#include <kiln/language.cuh>

namespace faulty {

enum Fault {
    no_fault,
    wrong_value,
    unwritten,
    overrun,
    dirty_workspace,
    unsteady,
    ignores_bias,
    assumes_alignment,
    changes_input,
};

constexpr Fault fault = one_of({no_fault, wrong_value, unwritten, overrun, dirty_workspace, unsteady, ignores_bias,
                                assumes_alignment, changes_input},
                               no_fault);
Dim n;

In x{f32, {n}}, bias{f32, {n}, optional};
Scalar scale{f32, 1.0};
Out y{f32, {n}};

inline auto rules() {
    may_alias(y, x);
    test_range(scale, 2, 3);
    sample(n, 1000);
    flops(2 * n);
}

}
