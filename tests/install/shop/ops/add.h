// y = x + AMOUNT, so that a result tells which sources it was built from.
#pragma once

#include <kiln/language.cuh>

namespace add {

Dim n;

In x{i32, {n}};
Out y{i32, {n}};

}
