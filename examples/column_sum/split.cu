// Cuts the rows into slices to fill the GPU, then adds the slices in order, so that every run gives the same bits.
#include "column_sum.h"

namespace column_sum::split {

constexpr int threads = knob({64, 128, 256}, n.typical < 4096 ? 64 : 256);
constexpr int slice_rows = 256;

__global__ void add_rows(Size<m> m, Size<n> n, const Element<dtype> *x, Element<wide> *partial) {
    int64_t across = ceil_div(n, threads), slice = blockIdx.x / across;
    int64_t column = blockIdx.x % across * threads + threadIdx.x;
    if (column >= n)
        return;
    Element<wide> sum = 0;
    for (int64_t row = slice * slice_rows; row < least(m, (slice + 1) * slice_rows); row++)
        sum += Element<wide>(x[row * n + column]);
    partial[slice * n + column] = sum;
}

__global__ void add_slices(Size<n> n, int64_t slices, const Element<wide> *partial, const Element<wide> *bias,
                           Element<wide> scale, Element<wide> *y) {
    int64_t column = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (column >= n)
        return;
    Element<wide> sum = 0;
    for (int64_t slice = 0; slice < slices; slice++)
        sum += partial[slice * n + column];
    y[column] = fma(scale, sum, bias ? bias[column] : 0);
}

auto recipe() {
    auto slices = ceil_div(m, slice_rows);
    Workspace partial{wide, {slices, n}};
    if (m > 0)
        launch(add_rows, slices * ceil_div(n, threads), threads);
    launch(add_slices, ceil_div(n, threads), threads);
}

}
