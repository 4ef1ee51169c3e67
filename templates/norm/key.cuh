// The key fields that all norms have. Included inside an op's namespace.

constexpr Type dtype = one_of({f16, bf16, f32, f64}, f32);
constexpr Type wide = wide_type(dtype);
constexpr Layout layout = one_of({nchw, nhwc}, nchw);
Dim n, c, spatial; // spatial is the product of all spatial extents
constexpr Type param_dtype = one_of({f16, bf16, f32, f64}, wide);

// What one mean is taken over. Each op declares its `scope`.
enum Scope { over_spatial, over_n_and_spatial, over_n };

// The types of struct members that are named after the dimensions, and so cannot say `Size<n> n`.
using Samples = Size<n>;
using Channels = Size<c>;
using Elements = Size<spatial>;

// Data are [n, middle(), inner()].
inline auto middle() { return layout == nchw ? int64_t(c) : int64_t(spatial); }
inline auto inner() { return layout == nchw ? int64_t(spatial) : int64_t(c); }

inline auto key_rules() {
    require(c >= 1, "c={c} must be at least 1");
    require(spatial >= 1, "spatial={spatial} must be at least 1");
    require(param_dtype == wide || param_dtype == dtype,
            "param_dtype={param_dtype} must be dtype={dtype} or its wide type (f64 for f64, else f32)");
    sample(n, 8);
    sample(c, 64);
    sample(spatial, 3136);
}
