// The maximum or the mean of each window of each channel. With nhwc, x and y have their second extent last.
//
//     y[n, c, p, q] = over r and s, the maximum or the mean of x[n, c, p * stride_h + r - pad_h, q * stride_w + s -
//     pad_w]
//
// The maximum ignores the padding, and the mean counts it as zeros.
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace pool2d {

enum Mode { max = 1, avg };

constexpr Type dtype = one_of({f16, bf16, f32, f64}, f32);
constexpr Type wide = wide_type(dtype);
constexpr Layout layout = one_of({nchw, nhwc}, nchw);
constexpr Mode mode = one_of({max, avg});
Dim n, c, h, w, r, s;
Dim stride_h = 1, stride_w = 1, pad_h = 0, pad_w = 0;

inline auto y_height() { return (h + 2 * pad_h - r) / stride_h + 1; }
inline auto y_width() { return (w + 2 * pad_w - s) / stride_w + 1; }

inline auto extents_of(int64_t height, int64_t width) {
    return layout == nchw ? Extents{n, c, height, width} : Extents{n, height, width, c};
}

In x{dtype, extents_of(h, w)};
Out y{dtype, extents_of(y_height(), y_width())};

inline auto rules() {
    require(c >= 1, "c={c} must be at least 1");
    require(h >= 1 && w >= 1, "h={h} and w={w} must be at least 1");
    require(r >= 1 && s >= 1, "r={r} and s={s} must be at least 1");
    require(stride_h >= 1 && stride_w >= 1, "stride_h={stride_h} and stride_w={stride_w} must be at least 1");
    require(pad_h <= r / 2, "pad_h={pad_h} must be at most half of r={r}");
    require(pad_w <= s / 2, "pad_w={pad_w} must be at most half of s={s}");
    require(r <= h + 2 * pad_h, "a window of r={r} does not fit h={h} with pad_h={pad_h}");
    require(s <= w + 2 * pad_w, "a window of s={s} does not fit w={w} with pad_w={pad_w}");
    flops(n * c * y_height() * y_width() * least(r, h) * least(s, w));

    sample(n, 2);
    sample(c, 32);
    sample(h, 14);
    sample(w, 14);
    sample(r, 3);
    sample(s, 3);
    sample(stride_h, 2);
    sample(stride_w, 2);
    sample(pad_h, 1);
    sample(pad_w, 1);
}

}
