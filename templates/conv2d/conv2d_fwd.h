// A cross-correlation. With nhwc, each tensor has its second extent last.
//
//     result[n, k, p, q] = bias[k] + the sum over the group's c, r and s of
//         weight[k, c, r, s] * x[n, c, p * stride_h + r * dilation_h - pad_h, q * stride_w + s * dilation_w - pad_w]
//     y = act(alpha * result + beta * y + residual)
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace conv2d_fwd {

enum PadMode { zeros = 1, reflect };

constexpr bool has_wide_output = false;
#include "key.cuh"
constexpr Activation act = one_of({none, relu, relu6, leaky_relu, silu, gelu}, none);
constexpr PadMode pad_mode = one_of({zeros, reflect}, zeros);

In x{dtype, x_extents()}, weight{dtype, weight_extents()};
In bias{param_dtype, {k}, seldom};
In residual{out_dtype, y_extents(), seldom};
Out y{out_dtype, y_extents()};
Scalar alpha{wide, 1.0}, beta{wide, 0.0}, slope{wide, 0.01};

inline auto rules() {
    key_rules(y, alpha, beta);
    if (pad_mode == reflect) {
        require(pad_h + extra_pad_h < h,
                "pad_mode=reflect needs pad_h={pad_h} plus extra_pad_h={extra_pad_h} to be less than h={h}");
        require(pad_w + extra_pad_w < w,
                "pad_mode=reflect needs pad_w={pad_w} plus extra_pad_w={extra_pad_w} to be less than w={w}");
    }
    may_alias(y, residual);
    test_range(slope, 0.1, 0.3);
}

}
