// wgrad for TF32 in nchw, which reads each pixel once for all taps. A warp has the sums of `slabs` times 16 filters,
// eight source channels and all taps. A step is a run of cells: a stage has their dy, their stretches, and a note on
// each.

constexpr int priority = 5, tap_multiple = 0;
constexpr int copy_width = plane_of(source_of(planned)) % 4 == 0 ? 4 : 1;
constexpr bool is_gathered = false, is_aligned = plane_of(target_of(planned)) % 4 == 0;
#include "stretch.cuh"
static_assert(taps > 1 && taps <= 9 && window_places <= 32, "it needs 2 to 9 taps, within 32 pixels");
static_assert(ins >= 8 && outs >= 8, "the groups are too narrow");

#include "product.cuh"
#include "product/output.cuh"
#include "product/panel.cuh"
#include "product/ring.cuh"
#include "weight_sums.cuh"

#include "matrices.cuh"

#include "gather.cuh"

// ---- Choosing the tile ----

// Eight channels then fall in different banks.
constexpr int64_t pitch_for(int64_t cells) { return round_up(stretch_for(cells) - 4, 8) + 4; }

constexpr int slabs = knob({1, 2, 4}, bit_ceil(least(ceil_div(outs, 16), 4)));
constexpr int warps = knob({2, 4, 8}, bit_ceil(least(ceil_div(ins, 8), 4)));
static_assert(is_power_of_two(slabs, 1, 4) && is_power_of_two(warps, 1, 8), "check the knobs against their lists");
constexpr int tile_outs = 16 * slabs, tile_ins = 8 * warps, threads = warps * warp_size;

struct alignas(8) Note {
    int place;       // of the cell's own pixel in a stretch
    unsigned inside; // a bit for each place of its window that is not padding
};

constexpr int64_t stage_bytes_for(int64_t cells) {
    return 4 * (tile_outs * cells + tile_ins * pitch_for(cells)) + 8 * cells;
}

constexpr int64_t most_shared = least(target.shared_per_block, 99 * 1024);
constexpr int step_cells = knob({32, 64, 128}, warps > 1 && 2 * stage_bytes_for(64) <= most_shared ? 64 : 32);
static_assert(is_power_of_two(step_cells, 32, 128) && step_cells <= threads,
              "a step has more cells than the block has threads");
constexpr int stages = knob({2, 3}, 2), pitch = pitch_for(step_cells);
constexpr int64_t stage_bytes = stage_bytes_for(step_cells), row_size = 8 * taps;
constexpr int64_t shared_bytes = greatest(stages * stage_bytes, warps * 16 * row_size * 4);
static_assert(stages >= 2 && shared_bytes <= most_shared, "the stages need too much shared memory");

constexpr int resident =
    clamp(least(target.shared_per_multiprocessor / (shared_bytes + 1024), 65536 / (threads * (4 * slabs * taps + 96))),
          1, 16);
constexpr int64_t in_tiles = ceil_div(ins, tile_ins), out_tiles = ceil_div(outs, tile_outs),
                  tiles = in_tiles * out_tiles * planned.groups;

// ---- The kernel ----

using Gradients = Panel<tile_outs, step_cells, true, 1>;
constexpr int notes_start = Gradients::bytes + 4 * tile_ins * pitch;

class Feed {
  public:
    using Dy = Matrix<Channels, Pixels<true>, true, is_aligned>;

    __device__ Feed(Layer layer, const Dy &dy, const Value *x, int first_out, int first_in, int cell, int end)
        : layer(layer), gradients(dy, first_out, cell), x(x), ins_left(ins - first_in), cell(cell), end(end) {}

    __device__ void start(char *stage, int /* share */, int /* shares */) {
        if (cell >= end)
            return;
        gradients.start(stage, 0, 1);
        Stretches<threads, tile_ins, step_cells, pitch>(layer, cell).start(stage + Gradients::bytes, x, ins_left);
        Cell own(layer, cell + threadIdx.x);
        Note note{own.own_pixel(layer) - stretch_start<step_cells>(layer, cell), unsigned(own.places_inside(layer))};
        if (threadIdx.x < step_cells)
            reinterpret_cast<Note *>(stage + notes_start)[threadIdx.x] = {note.place,
                                                                          cell + threadIdx.x < end ? note.inside : 0};
    }

    __device__ void finish(char *stage) { gradients.finish(stage), cell += step_cells; }

  private:
    Layer layer;
    Gather<Gradients, threads, Dy> gradients;
    const Value *x;
    int ins_left, cell, end;
};

// Eight cells, from `first` on.
__device__ inline void multiply_cells(float (&sums)[slabs][taps][4], const char *stage, unsigned first) {
    unsigned lane = threadIdx.x % warp_size;
    uint4 gradients[slabs];
#pragma unroll
    for (int slab = 0; slab < slabs; slab++) {
        unsigned own = Gradients::place(lane % 16, first + lane / 16 * 4);
        gradients[slab] = round_to_tf32(load_matrices(stage + Gradients::moved(own, Gradients::place(16 * slab, 0))));
    }
    const Note *notes = reinterpret_cast<const Note *>(stage + notes_start) + first + lane % 4;
    const unsigned *stretch = reinterpret_cast<const unsigned *>(stage + Gradients::bytes) + threadIdx.x / 4 * pitch;
    Note low = notes[0], high = notes[4];
#pragma unroll
    for (int tap = 0; tap < taps; tap++) {
        int place = place_of_tap(tap);
        auto word = [=](Note note) {
            return note.inside >> place & 1 ? round_to_tf32(stretch[note.place + distance_of(place)]) : 0;
        };
        uint2 pixels{word(low), word(high)};
#pragma unroll
        for (int slab = 0; slab < slabs; slab++)
            multiply_add<f32>(sums[slab][tap], gradients[slab], pixels);
    }
}

// A slab leaves through shared memory, where a filter's sums come into the weight's order.
__device__ inline void store_slab(const Output &output, const Tile &tile, const float (&sums)[taps][4]) {
    unsigned lane = threadIdx.x % warp_size;
    float *staging = dynamic_shared<float>() + threadIdx.x / warp_size * 16 * row_size;
#pragma unroll
    for (int i = 0; i < 4 * taps; i++)
        staging[(lane / 4 + i / 2 % 2 * 8) * row_size + (lane % 4 * 2 + i % 2) * taps + i / 4] = sums[i / 4][i % 4];
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < 16 * row_size; i += 4 * warp_size) {
        int64_t row = tile.row + (i + 4 * lane) / unsigned(row_size),
                column = tile.column + (i + 4 * lane) % unsigned(row_size);
        Vector<f32, 4>::round(run_at<float, 4>(staging + i + 4 * lane))
            .store(partial_at(output, tile, row, column), row < outs && column < ins * taps);
    }
    __syncwarp();
}

__global__ void __launch_bounds__(threads, resident)
    add_planes(const Value *dy, const Value *x, int slice_depth, Output output) {
    Layer layer = output.key.layer();
    Image image = target_of(layer);
    unsigned slice = blockIdx.x, first_in = take_digit(slice, in_tiles) * tile_ins,
             first_out = take_digit(slice, out_tiles) * tile_outs;
    int group = take_digit(slice, layer.groups), start = slice * slice_depth,
        end = least(start + slice_depth, cells_of(layer));
    Feed feed(layer, {group_in(dy, image, group, outs), {outs, Offset(plane_of(image))}, {{}, {}, image, end}},
              group_in(x, source_of(layer), group, ins) + first_in * plane_of(source_of(layer)), first_out, first_in,
              start, end);
    wait_for_earlier_kernels();

    Ring<stages, stage_bytes, Feed> ring(dynamic_shared<char>(), feed);
    float sums[slabs][taps][4]{};
#pragma unroll 1
    for (int cell = start; cell < end; cell += step_cells, ring.advance()) {
        ring.refill(0, 1);
#pragma unroll 2
        for (unsigned first = 0; first < step_cells; first += 8)
            multiply_cells(sums, ring.stage(), first);
    }
    ring.close();
    let_later_kernels_start();
#pragma unroll
    for (int slab = 0; slab < slabs; slab++)
        store_slab(output,
                   {first_out + 16 * slab, (first_in + threadIdx.x / warp_size * 8) * taps, 0, 0, int(slice), group},
                   sums[slab]);
}

auto recipe() {
    const Out &output = dweight;
    auto layer = key_layer();
    require_32_bits(layer);
    require(aligned(x, 4 * copy_width) && aligned(dy, is_aligned ? 16 : 4), "the images must be aligned to a vector");
    auto product = product_of(layer, 1);
    auto slice_depth = slice_depth_of(
        product, least(planned_multiprocessors * resident / tiles, product.depth / (4 * step_cells)), step_cells);
    auto slice_count = ceil_div(product.depth, slice_depth);
    require(tiles * slice_count < 1 << 30, "there are too many tiles");
    auto takes_vectors = weight_takes_vectors(layer);
    Workspace partial{wide, partial_extents(layer, slice_count)};
    launch(add_planes, tiles * slice_count, threads, shared(spreading(shared_bytes, tiles * slice_count)), dependent);
    launch_weight_sums(layer, slice_count);
    launch_bias_sums(layer);
}
