// Takes a gradient back through y = relu(x), in place: gradient = y > 0 ? gradient : 0
#pragma once

#include <kiln/language.cuh>

namespace relu_bwd {

Dim n;

In y{bf16, {n}};
InOut gradient{bf16, {n}};

}
