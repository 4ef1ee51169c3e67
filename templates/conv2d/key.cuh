// The key fields that the three passes have. Included inside an op's namespace, after `has_wide_output`.

constexpr Type dtype = one_of({f16, bf16, f32, f64}, f32);
constexpr Type wide = wide_type(dtype);
constexpr Math math = one_of({strict, tensor}, dtype == wide ? strict : tensor);
constexpr Layout layout = one_of({nchw, nhwc}, nchw);
Dim n, c, h, w, k, r, s;
Dim stride_h = 1, stride_w = 1, pad_h = 0, pad_w = 0;
Dim extra_pad_h = 0, extra_pad_w = 0; // at the bottom and the right only
Dim dilation_h = 1, dilation_w = 1, groups = 1;
constexpr Type out_dtype = one_of({f16, bf16, f32, f64}, has_wide_output ? wide : dtype);
constexpr Type param_dtype = one_of({f16, bf16, f32, f64}, wide);

// How far the filter can move over the padded image.
inline auto room_h() { return h + 2 * pad_h + extra_pad_h - dilation_h * (r - 1) - 1; }
inline auto room_w() { return w + 2 * pad_w + extra_pad_w - dilation_w * (s - 1) - 1; }

inline auto y_height() { return room_h() / stride_h + 1; }
inline auto y_width() { return room_w() / stride_w + 1; }

inline auto extents_of(int64_t count, int64_t channels, int64_t height, int64_t width) {
    return layout == nchw ? Extents{count, channels, height, width} : Extents{count, height, width, channels};
}
inline auto x_extents() { return extents_of(n, c, h, w); }
inline auto y_extents() { return extents_of(n, k, y_height(), y_width()); }
inline auto weight_extents() { return extents_of(k, c / groups, r, s); }

inline auto key_rules(const Tensor &output, const Scalar &alpha, const Scalar &beta) {
    require(c >= 1 && k >= 1, "c={c} and k={k} must be at least 1");
    require(h >= 1 && w >= 1, "h={h} and w={w} must be at least 1");
    require(r >= 1 && s >= 1, "r={r} and s={s} must be at least 1");
    require(stride_h >= 1 && stride_w >= 1, "stride_h={stride_h} and stride_w={stride_w} must be at least 1");
    require(dilation_h >= 1 && dilation_w >= 1,
            "dilation_h={dilation_h} and dilation_w={dilation_w} must be at least 1");
    require(groups >= 1, "groups={groups} must be at least 1");
    require(c % groups == 0, "c={c} is not a multiple of groups={groups}");
    require(k % groups == 0, "k={k} is not a multiple of groups={groups}");
    require(room_h() >= 0, "a filter of r={r} with dilation_h={dilation_h} does not fit h={h} with pad_h={pad_h} and "
                           "extra_pad_h={extra_pad_h}");
    require(room_w() >= 0, "a filter of s={s} with dilation_w={dilation_w} does not fit w={w} with pad_w={pad_w} and "
                           "extra_pad_w={extra_pad_w}");
    require(out_dtype == wide || out_dtype == dtype,
            "out_dtype={out_dtype} must be dtype={dtype} or its wide type (f64 for f64, else f32)");
    require(param_dtype == wide || param_dtype == dtype,
            "param_dtype={param_dtype} must be dtype={dtype} or its wide type (f64 for f64, else f32)");
    flops(2 * n * y_height() * y_width() * k * (c / groups) * r * s);

    sample(n, 2);
    sample(c, 32);
    sample(h, 14);
    sample(w, 14);
    sample(k, 32);
    sample(r, 3);
    sample(s, 3);
    sample(stride_h, 1);
    sample(stride_w, 1);
    sample(pad_h, 1);
    sample(pad_w, 1);
    sample(extra_pad_h, 0);
    sample(extra_pad_w, 0);
    sample(dilation_h, 1);
    sample(dilation_w, 1);
    sample(groups, 1);
    test_range(alpha, 1.25, 2);
    test_range(beta, -1, -0.25);
    if (math == tensor && out_dtype == f32)
        tolerance(output, 1e-3);
}
