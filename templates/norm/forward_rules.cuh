// The rules that the forward ops have in common. Included inside an op's namespace, after its arguments.

inline auto forward_rules() {
    key_rules();
    require(stat_dtype == wide || stat_dtype == dtype,
            "stat_dtype={stat_dtype} must be dtype={dtype} or its wide type (f64 for f64, else f32)");
    positive(eps);
    may_alias(y, x);
    may_alias(y, residual);

    test_range(x, -1, 3);
    test_range(scale, -4, 4); // wide enough to reach both ends of relu6
    test_range(running_var, 0.5, 2);
    test_range(eps, 1e-4, 1e-1);
    test_range(alpha, 1.25, 2);
    test_range(beta, -1, -0.25);
    test_range(slope, 0.1, 0.3);
}
