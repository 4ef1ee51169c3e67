// How a product is cut up, whatever the variant. This alone fixes the order of its additions, and m has no say in it.
//
// A row's stretches are dealt in turn to a few strands. Each strand adds up its own in order, and then the strands are
// added in order.

#include "decoder.cuh"

using Value = Element<dtype>;
using Wide = float;

constexpr int tile_rows = 16;

constexpr int64_t strands_for(int64_t k, int64_t n) {
    int64_t stretches = greatest(ceil_div(k, stretch_weights), 1);
    return ceil_div(stretches, ceil_div(stretches, most_strands));
}
constexpr int64_t rounds_for(int64_t k, int64_t n) { return ceil_div(ceil_div(k, stretch_weights), strands_for(k, n)); }
constexpr int64_t row_bytes_for(int64_t k) { return k / block_weights(type) * block_bytes(type); }

// The tensor cores take eight columns at once. A row of f32 activations needs two: see Columns.
constexpr int parts = dtype == f32 ? 2 : 1, group_samples = 8 / parts;
