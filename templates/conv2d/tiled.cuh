// fwd and dgrad as products for any GPU. Included after a pass and `is_aligned`.

#include "tiling_choice.cuh"

#include "target.cuh"

// The products want the weight as [k, r, s, c], which in nchw takes a copy.
constexpr bool is_reordered(Layer layer) { return layout == nchw && taps_of(layer) > 1; }

constexpr int reordering_threads = 256;

__global__ void __launch_bounds__(reordering_threads) reorder(Key key, const Value *weight, Value *reordered) {
    if constexpr (layout == nchw) {
        Image filter = filter_of(key.layer());
        uint64_t at = uint64_t(blockIdx.x) * reordering_threads + threadIdx.x, channel = at % filter.channels;
        int taps = at < key.k * filter.channels ? plane_of(filter) : 0;
        wait_for_earlier_kernels();
        let_later_kernels_start();
#pragma unroll 9
        for (int tap = 0; tap < taps; tap++)
            reordered[(at - channel) * taps + tap * filter.channels + channel] = weight[at * taps + tap];
    }
}

struct Operands {
    const Value *source, *weight, *reordered;
};

template <const Tiling &tiling, bool is_used>
__device__ void multiply_tile(const Operands &operands, const Output &output) {
    if constexpr (is_used) {
        using Loop = ByWarps<tiling>;
        Layer layer = output.key.layer();
        Tile tile = Tiles<Loop::rows, Loop::columns, false>{output}.at(blockIdx.x);
        Share share(layer, tile.product);
        Phase down = phase_of(layer.down, share.place_down), across = phase_of(layer.across, share.place_across);

        Matrix<Pixels<is_flat>, Taps, layout == nhwc, source_is_chunked, may_pad> source{
            group_in(operands.source, source_of(layer), share.group, ins_of(layer)),
            source_pixels(layer, cells_of(layer)), source_taps(layer, down, across), source_of(layer)};

        auto walk = [](Phase phase) { return Walk{unsigned(phase.taps), int(phase.first_tap), int(phase.tap_step)}; };
        Offset volume = volume_of(filter_of(layer));
        Matrix<Channels, Taps, !is_dgrad, is_aligned> weight{
            (is_reordered(layer) ? operands.reordered : operands.weight) + share.group * filters_of(layer) * volume,
            {int(outs_of(layer)), is_dgrad ? 1 : volume},
            {walk(down), walk(across), int(ins_of(layer)), int(layer.across.taps), Offset(filter_channels_of(layer)),
             is_dgrad ? volume : 1}};

        if constexpr (pixels_are_rows)
            multiply_gathered<Loop>(source, weight, tile, output);
        else
            multiply_gathered<Loop>(weight, source, tile, output);
    }
}

__global__ void __launch_bounds__(threads_of(top_tiling), 1) multiply(Operands operands, Output output) {
    multiply_tile<top_tiling, true>(operands, output);
}

__global__ void __launch_bounds__(threads_of(small_tiling), 1) multiply_small(Operands operands, Output output) {
    multiply_tile<small_tiling, has_small>(operands, output);
}

// `added` is the residual, or the output again in a pass that has none.
inline auto launch_pass(const In &source, const Out &output, const Tensor &added) {
    auto layer = key_layer();
    require_32_bits(layer);
    require_wide_groups(layer);
    auto product = product_of(layer, tap_multiple);
    require(tiles_of(product, 8, 16) < 1 << 30, "there are too many tiles");
    if (is_aligned) {
        require(filter_channels_of(layer) % chunk_values == 0 && (layout == nchw || ins_of(layer) % chunk_values == 0),
                "a group's channels must be a multiple of 16 bytes");
        require(aligned(weight, 16) && (!source_is_chunked || aligned(source, 16)),
                "the operands must be aligned to 16 bytes");
    }

    auto takes_vectors = output_takes_vectors(layer, output, added);
    Workspace reordered{dtype, {is_reordered(layer) ? layer.y_channels : 0, volume_of(filter_of(layer))}};
    if (is_reordered(layer))
        launch(reorder, ceil_div(k * filter_channels_of(layer), reordering_threads), reordering_threads, dependent);
    if (takes_small(product))
        launch_tiles(multiply_small, small_tiling, product, 1);
    else
        launch_tiles(multiply, top_tiling, product, 1);
}
