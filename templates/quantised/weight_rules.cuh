// The rules for a matrix of n rows of k quantised weights. Included inside an op's namespace, after its arguments.

inline auto test_factor(int64_t offset, double low, double high) {
    test_member(weight, block_bytes(type), offset, f16, low, high);
}

// Any bytes make a block, but for its f16 factors. These have the signs that ggml gives them, and sizes that make the
// weights about 0.3 and centre them on 0.
inline auto test_blocks() {
    test_range(weight, 0, 255);
    if (type == q4_k)
        test_factor(0, 0.0005, 0.002);
    if (type == q5_k)
        test_factor(0, 0.00025, 0.001);
    if (type == q4_k || type == q5_k)
        test_factor(2, 0.004, 0.015);
    if (type == q6_k)
        test_factor(208, -0.0004, 0.0004);
    if (type == q8_0)
        test_factor(0, 0.001, 0.007);
    if (type == q4_0)
        test_factor(0, -0.12, 0.12);
    if (type == q5_0)
        test_factor(0, -0.06, 0.06);
}

inline auto weight_rules() {
    require(k >= 1, "k={k} must be at least 1");
    if (block_weights(type) == 256)
        require(k % 256 == 0, "k={k} is not a multiple of 256, the weights in a block of type={type}");
    else
        require(k % 32 == 0, "k={k} is not a multiple of 32, the weights in a block of type={type}");
    require(aligned(weight, 2), "weight must start at an even address");
    test_blocks();
    sample(k, 1024);
    sample(n, 512);
}
