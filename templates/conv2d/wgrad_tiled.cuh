// wgrad as products for any GPU. Included after `is_aligned`.

#include "tiling_choice.cuh"

#include "weight_tiles.cuh"

struct Operands {
    const Value *dy, *x;
    int slice_depth;
};

template <const Tiling &tiling, bool is_used>
__device__ void multiply_tile(const Operands &operands, const Output &output) {
    if constexpr (is_used) {
        using Loop = ByWarps<tiling>;
        Layer layer = output.key.layer();
        Image from = source_of(layer), to = target_of(layer);
        Tile tile = Tiles<Loop::rows, Loop::columns, false>{output, operands.slice_depth}.at(blockIdx.x);
        int end = tile.start + tile.depth;

        Matrix<Channels, Pixels<true>, left_is_deep, is_aligned> dy{
            group_in(operands.dy, to, tile.product, outs_of(layer)),
            {int(outs_of(layer)), Offset(channel_stride_of(to))},
            {{}, {}, to, end}};
        Matrix<Taps, Pixels<is_flat>, right_is_deep, source_is_chunked, may_pad> x{
            group_in(operands.x, from, tile.product, ins_of(layer)),
            source_taps(layer, phase_of(layer.down, 0), phase_of(layer.across, 0)), source_pixels(layer, end), from};
        multiply_gathered<Loop>(dy, x, tile, output);
    }
}

__global__ void __launch_bounds__(threads_of(top_tiling), 1) multiply(Operands operands, Output output) {
    multiply_tile<top_tiling, true>(operands, output);
}

__global__ void __launch_bounds__(threads_of(small_tiling), 1) multiply_small(Operands operands, Output output) {
    multiply_tile<small_tiling, has_small>(operands, output);
}

auto recipe() {
    const Out &output = dweight;
    auto layer = key_layer();
    require_32_bits(layer);
    require_wide_groups(layer);
    auto product = product_of(layer, tap_multiple);
    require(tiles_of(product, 8, 16) * (product.depth >> 16) < 1 << 30, "there are too many tiles");
    if (is_aligned) {
        require(layout == nchw || (ins_of(layer) % chunk_values == 0 && outs_of(layer) % chunk_values == 0),
                "a group's channels must be a multiple of 16 bytes");
        require(layout == nhwc || plane_of(target_of(layer)) % chunk_values == 0,
                "a plane of dy must be a multiple of 16 bytes");
        require(aligned(dy, 16) && (!source_is_chunked || aligned(x, 16)), "the operands must be aligned to 16 bytes");
    }

    auto slice_depth = slice_depth_for(takes_small(product) ? small_tiling : top_tiling, product);
    auto slice_count = ceil_div(product.depth, slice_depth);
    auto takes_vectors = weight_takes_vectors(layer);
    Workspace partial{wide, partial_extents(layer, slice_count == 1 ? 0 : slice_count)};
    if (takes_small(product))
        launch_tiles(multiply_small, small_tiling, product, slice_count);
    else
        launch_tiles(multiply, top_tiling, product, slice_count);
    if (slice_count != 1)
        launch_weight_sums(layer, slice_count);
    launch_bias_sums(layer);
}
