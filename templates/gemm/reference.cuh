// What the three references share. Included inside their namespaces.

#include "epilogue/reference.cuh"

using Value = Element<dtype>;
using Wide = Element<wide>;

// start + the sum over i of a[i * a_step] * b[i * b_step]
__device__ inline Exact dot(const Value *a, int64_t a_step, const Value *b, int64_t b_step, int64_t count,
                            double start = 0) {
    double sum = start, squares = start * start;
    for (int64_t i = 0; i < count; i++) {
        double term = double(a[i * a_step]) * double(b[i * b_step]);
        sum += term;
        squares += term * term;
    }
    return {sum, sqrt(squares)};
}

// Blocks take patches of 8 x 8 outputs in turn, so that a warp reads few cache lines in any layout.
template <class Visit>
__device__ void for_each_output(int64_t rows, int64_t columns, Visit visit) {
    int64_t across = ceil_div(columns, 8);
    for (int64_t patch = blockIdx.x; patch < ceil_div(rows, 8) * across; patch += gridDim.x) {
        int64_t row = patch / across * 8 + threadIdx.y, column = patch % across * 8 + threadIdx.x;
        if (row < rows && column < columns)
            visit(row, column);
    }
}

inline auto blocks_for(int64_t rows, int64_t columns) {
    return least(ceil_div(rows, 8) * ceil_div(columns, 8), 1 << 20);
}
