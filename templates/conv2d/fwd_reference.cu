#include "conv2d_fwd.h"

namespace conv2d_fwd::reference {
#include "reference.cuh"

__device__ inline int64_t mirrored(int64_t at, int64_t size) {
    return pad_mode == zeros ? at : at < 0 ? -at : at >= size ? 2 * (size - 1) - at : at;
}

__global__ void formula(Layer layer, const Value *x, const Value *weight, const Element<param_dtype> *bias,
                        const Element<out_dtype> *residual, Exact *y, Wide alpha, Wide beta, Wide slope) {
    Block image = layer.of_x(), filter = layer.of_weight();
    layer.of_y().for_each([&](int64_t at, Position out) {
        int64_t first = out.channel / (layer.k / layer.groups) * filter.channels;
        Total total;
        total.add(bias ? double(bias[out.channel]) : 0);
        for (int64_t i = 0; i < layer.r; i++) {
            for (int64_t j = 0; j < layer.s; j++) {
                int64_t row = mirrored(out.row * layer.stride_h + i * layer.dilation_h - layer.pad_h, layer.h);
                int64_t column = mirrored(out.column * layer.stride_w + j * layer.dilation_w - layer.pad_w, layer.w);
                bool is_inside = row >= 0 && row < layer.h && column >= 0 && column < layer.w;
                for (int64_t in = 0; in < filter.channels; in++)
                    total.add(double(weight[filter.offset(out.channel, in, i, j)]) *
                              (is_inside ? double(x[image.offset(out.item, first + in, row, column)]) : 0));
            }
        }
        blend(y[at], alpha, total.exact(), beta);
        add_and_activate<act>(y[at], residual ? double(residual[at]) : 0, slope);
    });
}

auto recipe() { launch_formula(formula, n * k * y_height() * y_width()); }

}
