// x as matrices, whose transposes are y. Where the order stays the same, all of x is one row.

constexpr int tile_side = 64, tile_size = tile_side * tile_side;
constexpr int64_t widest = 8; // elements of a vector

struct Matrices {
    int64_t count, rows, columns;
};

constexpr Matrices matrices_of(int64_t n, int64_t c, int64_t spatial) {
    return layout == out_layout || c == 1 || spatial == 1 ? Matrices{1, 1, n * c * spatial}
           : layout == nchw                               ? Matrices{n, c, spatial}
                                                          : Matrices{n, spatial, c};
}

// A tile's length along an `extent`. It takes all of a short extent, and makes up for that along the `other`.
constexpr int64_t tile_length(int64_t extent, int64_t other) {
    return extent <= tile_side ? greatest(extent, 1) : tile_size / clamp(other, 1, tile_side) / widest * widest;
}

// Whether tiles consist of whole vectors in a tensor whose `inner` extent is innermost. A tile that has all of that
// extent is one run, so vectors may pass from line to line.
constexpr bool has_whole_vectors(int64_t inner, int64_t outer, int64_t width) {
    return (inner <= tile_side ? inner * outer : inner) % width == 0;
}
