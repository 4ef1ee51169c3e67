// The key fields that the three passes have. Included inside an op's namespace, after `has_wide_output`.

enum WeightLayout { kn = 1, nk };

constexpr Type dtype = one_of({f16, bf16, f32, f64}, f32);
constexpr Type wide = wide_type(dtype);
constexpr Math math = one_of({strict, tensor}, dtype == wide ? strict : tensor);
Dim m, k, n;
constexpr WeightLayout weight_layout = one_of({kn, nk}, kn);
constexpr Type out_dtype = one_of({f16, bf16, f32, f64}, has_wide_output ? wide : dtype);
constexpr Type param_dtype = one_of({f16, bf16, f32, f64}, wide);
Dim ld_x = 0, ld_y = 0; // the row strides of x or dx and of y or dy, in elements; 0 means dense

inline auto x_stride() { return ld_x == 0 ? int64_t(k) : int64_t(ld_x); }
inline auto y_stride() { return ld_y == 0 ? int64_t(n) : int64_t(ld_y); }
inline auto weight_stride() { return weight_layout == kn ? int64_t(n) : int64_t(k); }
inline auto weight_extents() { return weight_layout == kn ? Extents{k, n} : Extents{n, k}; }

inline auto key_rules(const Tensor &output, const Scalar &alpha, const Scalar &beta) {
    require(k >= 1, "k={k} must be at least 1");
    require(n >= 1, "n={n} must be at least 1");
    require(ld_x == 0 || ld_x >= k, "ld_x={ld_x} must be at least k={k}, or 0 for dense rows");
    require(ld_y == 0 || ld_y >= n, "ld_y={ld_y} must be at least n={n}, or 0 for dense rows");
    require(out_dtype == wide || out_dtype == dtype,
            "out_dtype={out_dtype} must be dtype={dtype} or its wide type (f64 for f64, else f32)");
    require(param_dtype == wide || param_dtype == dtype,
            "param_dtype={param_dtype} must be dtype={dtype} or its wide type (f64 for f64, else f32)");
    flops(2 * m * k * n);

    sample(m, 64);
    sample(k, 256);
    sample(n, 128);
    test_range(alpha, 1.25, 2);
    test_range(beta, -1, -0.25);
    if (math == tensor && out_dtype == f32)
        tolerance(output, 1e-3);
}
