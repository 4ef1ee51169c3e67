// The rules that the backward ops have in common. Included inside an op's namespace, after its arguments.

inline auto backward_rules() {
    key_rules();
    require((scope == over_spatial && n == 0) || given(save_mean) == given(save_inv_std),
            "give both save_mean and save_inv_std, or neither");
    positive(eps);
    may_alias(dx, dy);
    flops(n * c * spatial * 9);

    test_range(x, -1, 3);
    test_range(dy, -1, 2); // off centre, so that a missing average(dy) shows
    test_range(save_inv_std, 0.5, 2);
    test_range(eps, 1e-4, 1e-1);
    test_range(alpha, 1.25, 2);
    test_range(beta, -1, -0.25);
    test_range(param_alpha, 0.25, 0.75);
    test_range(param_beta, 1.25, 2);
}
