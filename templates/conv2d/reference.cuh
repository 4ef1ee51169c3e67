// What the three references share. Included inside their namespaces.

#include "epilogue/reference.cuh"

using Value = Element<dtype>;
using Wide = Element<wide>;

struct Position {
    int64_t item, channel, row, column;
};

// A tensor's extents in nchw's order.
struct Block {
    int64_t items, channels, height, width;

    __device__ int64_t offset(int64_t item, int64_t channel, int64_t row, int64_t column) const {
        return layout == nchw ? ((item * channels + channel) * height + row) * width + column
                              : ((item * height + row) * width + column) * channels + channel;
    }

    __device__ Position position(int64_t at) const {
        int64_t pixel = layout == nchw ? at : at / channels, channel = layout == nchw ? at / (height * width) : at;
        return {at / (channels * height * width), channel % channels, pixel / width % height, pixel % width};
    }

    template <class Visit>
    __device__ void for_each(Visit visit) const {
        for (int64_t at = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; at < items * channels * height * width;
             at += int64_t(gridDim.x) * blockDim.x)
            visit(at, position(at));
    }
};

struct Layer {
    int64_t n, c, h, w, k, r, s, p, q, stride_h, stride_w, pad_h, pad_w, dilation_h, dilation_w, groups;

    __device__ Block of_x() const { return {n, c, h, w}; }
    __device__ Block of_y() const { return {n, k, p, q}; }
    __device__ Block of_weight() const { return {k, c / groups, r, s}; }
};

struct Total {
    double sum = 0, squares = 0;

    __device__ void add(double term) { sum += term, squares += term * term; }
    __device__ Exact exact() const { return {sum, sqrt(squares)}; }
};

template <class Kernel>
inline auto launch_formula(Kernel *formula, int64_t outputs) {
    auto p = y_height(), q = y_width();
    launch(formula, least(ceil_div(outputs, 64), 1 << 20), 64);
}
