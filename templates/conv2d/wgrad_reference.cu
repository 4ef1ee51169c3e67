#include "conv2d_wgrad.h"

namespace conv2d_wgrad::reference {
#include "reference.cuh"

__global__ void formula(Layer layer, const Value *dy, const Value *x, Exact *dweight, Exact *dbias, Wide alpha,
                        Wide beta, Wide param_alpha, Wide param_beta) {
    Block image = layer.of_x(), gradient = layer.of_y(), filter = layer.of_weight();
    filter.for_each([&](int64_t at, Position tap) {
        int64_t in = tap.item / (layer.k / layer.groups) * filter.channels + tap.channel;
        Total products, gradients;
        for (int64_t item = 0; item < layer.n; item++) {
            for (int64_t i = 0; i < layer.p; i++) {
                for (int64_t j = 0; j < layer.q; j++) {
                    int64_t row = i * layer.stride_h + tap.row * layer.dilation_h - layer.pad_h;
                    int64_t column = j * layer.stride_w + tap.column * layer.dilation_w - layer.pad_w;
                    double value = double(dy[gradient.offset(item, tap.item, i, j)]);
                    gradients.add(value);
                    if (row >= 0 && row < layer.h && column >= 0 && column < layer.w)
                        products.add(value * double(x[image.offset(item, in, row, column)]));
                }
            }
        }
        blend(dweight[at], alpha, products.exact(), beta);
        if (dbias && tap.channel == 0 && tap.row == 0 && tap.column == 0)
            blend(dbias[tap.item], param_alpha, gradients.exact(), param_beta);
    });
}

auto recipe() { launch_formula(formula, k * (c / groups) * r * s); }

}
