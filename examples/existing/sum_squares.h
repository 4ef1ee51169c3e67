// An op made of the two kernels of squares.cu: y = the sum of x[i]^2
#pragma once

#include <kiln/language.cuh>

namespace sum_squares {

constexpr Type dtype = one_of({f32, f64}, f32);
Dim n;

In x{dtype, {n}};
Out y{dtype, {1}};

namespace stats {
template <class T, int threads>
KILN_FROM("squares.cu")
__global__ void square_blocks(T *partial, const T *x, int n);
template <class T>
KILN_FROM("squares.cu")
__global__ void add_blocks(T *y, const T *partial, int blocks);
}

inline auto recipe() {
    auto blocks = least(ceil_div(n, 256), 128);
    Workspace partial{dtype, {blocks}};
    launch(stats::square_blocks<Element<dtype>, 256>, blocks, 256);
    launch(stats::add_blocks<Element<dtype>>, 1, 1);
}

}
