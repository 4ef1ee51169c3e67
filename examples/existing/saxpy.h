// An op made of the kernel of saxpy.ptx: y = a * x + y
#pragma once

#include <kiln/language.cuh>

namespace saxpy {

Dim n;

In x{f32, {n}};
Scalar a{f32, 1.0};
InOut y{f32, {n}};

KILN_FROM("saxpy.ptx") __global__ void saxpy(unsigned n, float a, const float *x, float *y);

inline auto recipe() { launch(saxpy, ceil_div(n, 256), 256); }

}
