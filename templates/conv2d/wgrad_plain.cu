// The last resort, for any key on any GPU: a team adds up one weight's terms in one slice, then another's. Neighbours
// read neighbours, so a team is a warp in nchw and a thread in nhwc.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::plain {
#include "wgrad.cuh"

constexpr int priority = -1, threads = 256, team = layout == nchw ? warp_size : 1, tap_multiple = 1;
#include "product/output.cuh"
#include "weight_sums.cuh"

__global__ void __launch_bounds__(threads)
    add_terms(const Value *dy, const Value *x, int64_t slice_pixels, Output output) {
    Layer layer = output.key.layer();
    Image from = source_of(layer), to = target_of(layer);
    uint64_t ins = ins_of(layer), filters = layer.y_channels, taps = taps_of(layer);
    for (uint64_t at = (uint64_t(blockIdx.x) * threads + threadIdx.x) / team;
         at < ins * filters * taps * output.slices(); at += uint64_t(gridDim.x) * threads / team) {
        uint64_t in = at % ins, filter = at / ins % filters, tap = at / (ins * filters) % taps;
        uint64_t slice = at / (ins * filters * taps), channel = filter / outs_of(layer) * ins + in;
        int64_t top = tap / layer.across.taps * layer.down.dilation - layer.down.pad;
        int64_t left = tap % layer.across.taps * layer.across.dilation - layer.across.pad;

        int64_t pixel = slice * slice_pixels + threadIdx.x % team;
        int64_t end = least((slice + 1) * slice_pixels, cells_of(layer)), item = 0, row = 0, column = pixel;
        Wide sum = 0;
        for (; pixel < end; pixel += team, column += team) {
            if (column >= to.width) {
                row += column / to.width, column %= to.width;
                item += row / to.height, row %= to.height;
            }
            int64_t y = row * layer.down.stride + top, across = column * layer.across.stride + left;
            if (uint64_t(y) < from.height && uint64_t(across) < from.width)
                sum = fma(Wide(dy[offset_in(to, item, filter, row, column)]),
                          Wide(x[offset_in(from, item, channel, y, across)]), sum);
        }
        for (int mask = 1; mask < team; mask *= 2)
            sum += shuffle_xor(sum, mask);
        if (threadIdx.x % team == 0)
            *partial_at(output, Tile{0, 0, 0, 0, int(slice), 0}, filter, tap * ins + in) = sum;
    }
}

// Enough slices to fill the GPU, and so many that no f32 chain's error passes 1e-5.
auto recipe() {
    const Out &output = dweight;
    auto layer = key_layer();
    auto pixels = cells_of(layer), workers = k * volume_of(filter_of(layer)) * team;
    auto filling = least(planned_multiprocessors * 2048 / workers, pixels / (32 * team));
    auto slice_pixels = ceil_div(greatest(pixels, 1), greatest(filling, pixels / (team << 15) + 1));
    auto slice_count = ceil_div(pixels, slice_pixels);
    auto takes_vectors = weight_takes_vectors(layer);
    Workspace partial{wide, partial_extents(layer, slice_count)};
    launch(add_terms, least(ceil_div(workers * slice_count, threads), 1 << 24), threads);
    launch_weight_sums(layer, slice_count);
    launch_bias_sums(layer);
}
}
