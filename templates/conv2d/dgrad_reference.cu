#include "conv2d_dgrad.h"

namespace conv2d_dgrad::reference {
#include "reference.cuh"

__global__ void formula(Layer layer, const Value *dy, const Value *weight, const Element<param_dtype> *bias, Exact *dx,
                        Wide alpha, Wide beta) {
    Block image = layer.of_y(), filter = layer.of_weight();
    layer.of_x().for_each([&](int64_t at, Position in) {
        int64_t outs = layer.k / layer.groups, first = in.channel / filter.channels * outs;
        Total total;
        total.add(bias ? double(bias[in.channel]) : 0);
        for (int64_t i = 0; i < layer.r; i++) {
            for (int64_t j = 0; j < layer.s; j++) {
                int64_t top = in.row + layer.pad_h - i * layer.dilation_h, row = top / layer.stride_h;
                int64_t left = in.column + layer.pad_w - j * layer.dilation_w, column = left / layer.stride_w;
                if (top < 0 || top % layer.stride_h || row >= layer.p || left < 0 || left % layer.stride_w ||
                    column >= layer.q)
                    continue;
                for (int64_t out = first; out < first + outs; out++)
                    total.add(double(weight[filter.offset(out, in.channel % filter.channels, i, j)]) *
                              double(dy[image.offset(in.item, out, row, column)]));
            }
        }
        blend(dx[at], alpha, total.exact(), beta);
    });
}

auto recipe() { launch_formula(formula, n * c * h * w); }

}
