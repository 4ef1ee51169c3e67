// The rules for a matrix of n rows of k quantised weights. Included inside an op's namespace, after its arguments.

inline auto weight_rules() {
    require(k >= 1, "k={k} must be at least 1");
    if (block_weights(type) == 256)
        require(k % 256 == 0, "k={k} is not a multiple of 256, the weights in a block of type={type}");
    else
        require(k % 32 == 0, "k={k} is not a multiple of 32, the weights in a block of type={type}");
    require(aligned(weight, 2), "weight must start at an even address");
    sample(k, 1024);
    sample(n, 512);
}
