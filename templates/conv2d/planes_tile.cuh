// What `planes` and `crew_planes` do with a tile. The tensor cores want the depth along memory, and nchw has the pixels
// there. So the source is their operand in registers, which can come from anywhere, and the weight is reordered to suit
// them. A tile has all phases of its cells.

#include "planes_shape.cuh"

#include "planes_weights.cuh"

constexpr int octets = tile_outs / 8, own_cells = 2 * slabs;

// A lane's cells are neighbours where they can then be read and written as a vector.
constexpr int cell_run = is_flat && phases == 1 && own_cells <= 4 && plane_of(from) % own_cells == 0 ? own_cells : 1;
constexpr int store_width = phases_across == 2 && to.width % 2 == 0 ? 2 : cell_run;

__device__ inline unsigned own_cell(int nth) {
    unsigned warp = threadIdx.x / warp_size, row = threadIdx.x % warp_size / 4;
    return 16 * slabs * warp + (cell_run > 1 ? row * cell_run + nth : 8 * nth + row);
}

struct Cell {
    int item, row, column;

    __device__ Cell(Layer layer, unsigned index) {
        column = take_digit(index, cells_of(layer.across));
        row = take_digit(index, cells_of(layer.down));
        item = index;
    }

    // Among the planes laid end to end.
    __device__ int own_pixel(Layer layer) const {
        Image image = source_of(layer);
        return (item * image.height + row * step_of(layer.down)) * image.width + column * step_of(layer.across);
    }

    // A bit for each place of the window that is not padding.
    __device__ uint64_t places_inside(Layer layer) const {
        auto is_inside = [](Axis axis, int cell, int place) {
            return !reads_padding(axis) ||
                   unsigned(cell * step_of(axis) + lowest_of(axis) + place) < source_size_of(axis);
        };
        uint64_t columns = 0, places = 0;
#pragma unroll
        for (int i = 0; i < window_columns; i++)
            columns |= uint64_t(is_inside(layer.across, column, i)) << i;
#pragma unroll
        for (int i = 0; i < window_places / window_columns; i++)
            places |= is_inside(layer.down, row, i) ? columns << i * window_columns : 0;
        return places;
    }
};

__device__ inline int stretch_start(Layer layer, int first_cell) {
    constexpr int lead = lead_for(tile_cells);
    return taps == 1 ? first_cell : (Cell(layer, first_cell).own_pixel(layer) - lead) & -copy_width;
}

// A tile. Those with the same cells are neighbours.
struct Task {
    int out_tile, group, first_cell;

    __device__ Task(Layer layer, unsigned index) {
        out_tile = take_digit(index, out_tiles);
        group = take_digit(index, layer.groups);
        first_cell = index * tile_cells;
    }

    __device__ const char *weights_of(const Value *reordered, int step) const {
        return reinterpret_cast<const char *>(reordered) +
               (int64_t(group * out_tiles + out_tile) * steps + step) * weight_bytes;
    }
};

__device__ inline int phase_of_tap(int tap) {
    constexpr Axis rows = down, columns = across;
    return place_of(rows, tap / columns.taps) * phases_across + place_of(columns, tap % columns.taps);
}

// In the window.
__device__ inline int place_of_tap(int tap) {
    constexpr Axis rows = down, columns = across;
    return (shift_of(rows, tap / columns.taps) - lowest_of(rows)) * window_columns +
           shift_of(columns, tap % columns.taps) - lowest_of(columns);
}

// How some threads bring the stretches to the stages. Each has the same places in every `pass_channels`-th of them.
template <int loaders>
class Stretches {
    static constexpr int pass_channels = common_divisor(4 * quads, loaders / warp_size),
                         lanes = loaders / pass_channels;
    static constexpr int copies = stretch_for(tile_cells) / copy_width, rounds = ceil_div(copies, lanes);
    static constexpr int plane = plane_of(from);

  public:
    __device__ Stretches(Layer layer, const Value *source, Task task)
        : first(source + (task.group * ins + threadIdx.x % loaders / lanes) * plane) {
#pragma unroll
        for (int round = 0; round < rounds; round++) {
            unsigned item = stretch_start(layer, task.first_cell) + (round * lanes + threadIdx.x % lanes) * copy_width;
            bool exists = true;
            if (is_gathered) {
                Cell cell(layer, item);
                exists = cell.item < layer.items && cell.places_inside(layer);
                item = cell.own_pixel(layer) + lowest_of(layer.down) * source_of(layer).width + lowest_of(layer.across);
            }
            exists &= item < layer.items * plane;
            unsigned pixel = take_digit(item, plane);
            offsets[round] = exists ? Offset(item) * Offset(volume_of(source_of(layer))) + int(pixel) : -1;
        }
    }

    __device__ void start(char *stage, int step) const {
        unsigned lane = threadIdx.x % lanes, channel = threadIdx.x % loaders / lanes;
        float *own = reinterpret_cast<float *>(stage + weight_bytes) + channel * pitch + lane * copy_width;
#pragma unroll
        for (int round = 0; round < rounds; round++) {
            const Value *place = first + (offsets[round] + Offset(step) * (4 * quads) * plane);
#pragma unroll
            for (int on = 0; on < 4 * quads; on += pass_channels) {
                bool is_wanted =
                    offsets[round] >= 0 && (ins % (4 * quads) == 0 || 4 * quads * step + channel + on < ins);
                if ((round + 1) * lanes > copies && round * lanes + lane >= copies)
                    continue;
                if constexpr (copy_width == 1)
                    start_word_copy_if(is_wanted, own + on * pitch + round * lanes, place + int64_t(on) * plane);
                else
                    start_copy_if(is_wanted, own + on * pitch + round * lanes * 4, place + int64_t(on) * plane);
            }
        }
    }

  private:
    const Value *first;
    Offset offsets[rounds];
};

// A lane's cells in a stage, as the tensor cores take them.
class Reader {
  public:
    __device__ Reader(Layer layer, int first_cell) {
#pragma unroll
        for (int i = 0; i < own_cells; i++) {
            Cell cell(layer, min(first_cell + own_cell(i), unsigned(cells_of(layer) - 1)));
            int place = taps == 1 ? own_cell(i) : cell.own_pixel(layer) - stretch_start(layer, first_cell);
            if (takes_items)
                place = cell.own_pixel(layer) +
                        (cell.item * (4 * quads - 1) - Cell(layer, first_cell).item * 4 * quads) * pitch;
            offsets[i] = weight_bytes + 4 * (threadIdx.x % 4 * pitch + place);
            places[i] = taps == 1 ? 1 : cell.places_inside(layer);
        }
    }

    __device__ Array<uint4, slabs> load(const char *stage, int step, int pair) const {
        auto low = load_half(stage, step, half_of(pair, 0)), high = load_half(stage, step, half_of(pair, 1));
        Array<uint4, slabs> operands;
#pragma unroll
        for (int slab = 0; slab < slabs; slab++)
            operands[slab] = {low[2 * slab], low[2 * slab + 1], high[2 * slab], high[2 * slab + 1]};
        return operands;
    }

  private:
    int offsets[own_cells];
    std::conditional_t<(window_places > 32), uint64_t, unsigned> places[own_cells];

    __device__ Array<unsigned, own_cells> load_half(const char *stage, int step, Half half) const {
        constexpr int width = from.width, corner = lowest_of(down) * width + lowest_of(across);
        int place = place_of_tap(half.tap);
        stage += 4 * (4 * half.quad * pitch +
                      (taps == 1 ? 0 : corner + place / window_columns * width + place % window_columns));
        bool exists = ins % (4 * quads) == 0 || 4 * (quads * step + half.quad) + threadIdx.x % 4 < ins;
        Array<unsigned, own_cells> words{};
#pragma unroll
        for (int i = 0; i < (half.tap < taps ? own_cells : 0); i++) {
            unsigned word = run_at<unsigned, cell_run>(stage + offsets[i / cell_run * cell_run])[i % cell_run];
            words[i] = exists && (taps == 1 || places[i] >> place & 1) ? round_to_tf32(word) : 0;
        }
        return words;
    }
};

using Sums = float[phases][slabs][octets][4];

// Results are numbered as [target channel, cell, phase], so that a run of them are neighbours in memory.
__device__ inline void store_tile(const Destination &destination, Layer layer, Task task, const Sums &sums) {
    constexpr int pixels = own_cells * phases, runs = pixels / store_width;
    constexpr int channels = largest_divisor(2 * octets, 32 / pixels);
    Image image = target_of(layer);
    int own_out = task.out_tile * tile_outs + threadIdx.x % 4 * 2;
    Spot spots[runs];
#pragma unroll
    for (int i = 0; i < runs; i++) {
        Cell cell(layer, task.first_cell + own_cell(i * store_width / phases));
        int row = cell.row * cell_size_of(layer.down) + i * store_width % phases / phases_across;
        int column = cell.column * phases_across + i * store_width % phases_across;
        spots[i] = {Offset(offset_in(image, cell.item, task.group * outs + own_out, row, column)),
                    cell.item < layer.items && row < image.height && column < image.width};
    }
#pragma unroll
    for (int first = 0; first < 2 * octets; first += channels) {
        auto further = [&](int nth) { return (first + nth) / 2 * 8 + (first + nth) % 2; };
        auto exists = [&](int nth) { return outs % tile_outs == 0 || own_out + further(nth) < outs; };
        Destination::Bias biases[channels];
#pragma unroll
        for (int nth = 0; nth < channels; nth++)
            biases[nth] = destination.bias_at(int64_t(task.group * outs + own_out) + further(nth), exists(nth));
        destination.store<channels * runs, store_width>(
            [&](int i) {
                Array<Wide, store_width> run;
#pragma unroll
                for (int j = 0; j < store_width; j++) {
                    int nth = first + i / runs, pixel = i % runs * store_width + j, cell = pixel / phases;
                    run[j] = sums[pixel % phases][cell / 2][nth / 2][cell % 2 * 2 + nth % 2];
                }
                return run;
            },
            [&](int i, int) { return destination.shift_of(biases[i / runs]); },
            [&](int i) {
                return Spot{spots[i % runs].offset + further(i / runs) * plane_of(image),
                            spots[i % runs].exists && exists(i / runs)};
            });
    }
}

// `added` is the residual, or the output again in a pass that has none.
template <class Kernel>
inline auto launch_planes(Kernel *kernel, int64_t blocks, int64_t block_threads, const In &source, const Out &output,
                          const Tensor &added) {
    auto layer = key_layer();
    require_32_bits(layer);
    require(tiles_of(cut, layer) < 1 << 30, "there are too many tiles");
    require(aligned(source, 4 * copy_width) && aligned(output, 4 * store_width) && aligned(added, 4 * store_width),
            "the images must be aligned to a vector");
    Workspace reordered{dtype, {weight_chunks, 4}};
    launch(reorder, ceil_div(weight_chunks, reordering_threads), reordering_threads, dependent);
    launch(kernel, blocks, block_threads, shared(spreading(shared_bytes_of(cut), blocks)), dependent);
}
