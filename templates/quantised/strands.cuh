// How a product is cut up, whatever the variant. This alone fixes the order of its additions, and m has no say in it.
//
// A row's stretches are dealt in turn to a few strands. Each strand adds up its own in order, and then the strands are
// added in order.

#include "decoder.cuh"

using Value = Element<dtype>;
using Wide = float;

// Each strand at work needs shared memory of its own.
constexpr int most_strands = target.shared_per_block >= 224 * 1024 ? 16 : 4;

constexpr int64_t stretches_for(int64_t k) { return greatest(ceil_div(k, stretch_weights), 1); }
constexpr int64_t rounds_for(int64_t k) { return ceil_div(stretches_for(k), most_strands); }

// Many strands are an even number, so that the blocks of a cluster can share them out.
constexpr int64_t strands_for(int64_t k) {
    int64_t needed = ceil_div(stretches_for(k), rounds_for(k));
    return round_up(needed, needed > 10 ? 2 : 1);
}

constexpr int64_t row_bytes_for(int64_t k) { return k / block_weights(type) * block_bytes(type); }
