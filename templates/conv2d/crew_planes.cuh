// fwd and dgrad for TF32 in nchw on sm_90a. Blocks stay for tile after tile. Four warps load, running ahead into the
// next tile, while crews of four warps multiply. Included after a pass.

constexpr int priority = 6;
constexpr bool architecture_specific = true, has_crews = true;
static_assert(target.sm == 90, "it needs sm_90");
#include "planes_tile.cuh"
#include "product/pipeline.cuh"

constexpr int loaders = 4 * warp_size;
using Stages = Pipeline<stages, stage_bytes, 1>;

// The loaders keep 56 registers each, and hand over the rest.
constexpr int crew_registers = warps == 8 ? 224 : 152;
constexpr bool moves_registers = warps > 4;

// By the copy engine: what each item has of the stretches. A warp has a quarter of the step's channels.
__device__ inline void start_ranges(char *stage, const Value *source, Layer layer, Task task, int step, int warp,
                                    PhaseBarrier &barrier) {
    constexpr int plane = plane_of(from), stretch = stretch_for(tile_cells);
    int start = stretch_start<tile_cells>(layer, task.first_cell), begin = max(start, 0),
        end = min(start + stretch, int(layer.items) * plane);
    int first = (4 * step + warp) * quads, count = ins % (4 * quads) == 0 ? quads : clamp(ins - first, 0, quads);
    barrier.arrive_and_expect(4 * count * max(end - begin, 0));
    stage += weight_bytes + 4 * warp * quads * pitch;
#pragma unroll 1
    for (int item = unsigned(begin) / plane; begin < end; item++, begin = item * plane) {
        const Value *range =
            source + Offset(offset_in(source_of(layer), item, task.group * ins + first, 0, begin - item * plane));
#pragma unroll
        for (int i = 0; i < quads; i++)
            if (i < count)
                start_range_load(stage + 4 * (i * pitch + begin - start), range + int64_t(i) * plane,
                                 4 * (min(end, (item + 1) * plane) - begin), barrier);
    }
}

// The same where a stage `takes_items`. The warps take them in turn.
__device__ inline void start_items(char *stage, const Value *source, Layer layer, Task task, int step, int warp,
                                   PhaseBarrier &barrier) {
    int first = Cell(layer, task.first_cell).item,
        last = least(Cell(layer, task.first_cell + tile_cells - 1).item, layer.items - 1);
    int bytes = 4 * pitch * least(ins - 4 * quads * step, 4 * quads);
    barrier.arrive_and_expect((last - first + 4 - warp) / 4 * bytes);
#pragma unroll 1
    for (int item = first + warp; item <= last; item += 4)
        start_range_load(stage + weight_bytes + (item - first) * 16 * quads * pitch,
                         source + Offset(offset_in(source_of(layer), item, task.group * ins + 4 * quads * step, 0, 0)),
                         bytes, barrier);
}

__device__ inline void load_tiles(Layer layer, const Value *source, const Value *reordered, Stages &pipeline,
                                  char *memory, int warp) {
    constexpr Cut shape = cut;
    bool leads = is_elected();
    if (copy_width > 1 && !leads)
        return;
    if (warp == 0)
        wait_for_earlier_kernels();
#pragma unroll 1
    for (unsigned index = blockIdx.x; index < tiles_of(shape, layer); index += gridDim.x) {
        Task task(layer, index);
        Loader<loaders> loader(layer, source, task);
#pragma unroll 1
        for (int step = 0; step < steps; step++, pipeline.advance()) {
            PhaseBarrier &barrier = pipeline.claim();
            char *stage = memory + pipeline.offset();
            if (warp == 0 && leads) {
                barrier.arrive_and_expect(weight_bytes);
                start_range_load(stage, task.weights_of(reordered, step), weight_bytes, barrier);
            }
            if constexpr (takes_items)
                start_items(stage, source, layer, task, step, warp, barrier);
            else if constexpr (copy_width > 1)
                start_ranges(stage, source, layer, task, step, warp, barrier);
            else
                loader.load(stage, step), barrier.arrive_after_copies();
        }
    }
    close_copies();
    wait_for_copies<0>();
}

// One batch of operands is read while the tensor cores have the one before.
template <int groups>
__device__ void multiply_by_crews(float (&sums)[phases][slabs][groups][4], const Reader &reader, const char *stage,
                                  int step) {
    constexpr int batch = even_piece(pairs, phases > 1 && taps > 1 ? 9 : 4 / slabs);
    SharedOperand weights(stage, half_bytes, 128);
#pragma unroll
    for (int first = 0; first < pairs; first += batch) {
        Array<uint4, slabs> operands[batch];
#pragma unroll
        for (int i = 0; i < batch && first + i < pairs; i++)
            operands[i] = reader.load(stage, step, first + i);
        admit_registers();
#pragma unroll
        for (int i = 0, pair = first; i < batch && pair < pairs; i++, pair++)
#pragma unroll
            for (int slab = 0; slab < slabs; slab++)
                start_tf32_multiply_add(sums[phase_of_tap(half_of(pair, 0).tap)][slab], operands[i][slab],
                                        weights.moved(2 * pair * half_bytes));
        if (first + batch < pairs)
            wait_for_earlier_products();
    }
#pragma unroll
    for (int phase = 0; phase < phases; phase++) {
        bool is_met = false;
#pragma unroll
        for (int tap = 0; tap < taps; tap++)
            is_met |= phase_of_tap(tap) == phase;
#pragma unroll
        for (int slab = 0; slab < (is_met ? slabs : 0); slab++)
            wait_for_products(sums[phase][slab]);
    }
}

template <class AnySums>
__device__ void multiply_step(AnySums &sums, const Reader &reader, const char *stage, int step) {
    if constexpr (multiplies_as_crews)
        multiply_by_crews(sums, reader, stage, step);
    else
        multiply_by_warps(sums, reader, stage, step);
}

__global__ void __launch_bounds__(threads + loaders, 1)
    convolve(Key key, const Value *source, const Value *reordered, Destination destination) {
    constexpr Cut shape = cut;
    Layer layer = key.layer();
    char *memory = dynamic_shared<char>();
    Stages pipeline(reinterpret_cast<PhaseBarrier *>(memory + stages * stage_bytes));
    pipeline.open(warps, 1 + (copy_width > 1 ? loaders / warp_size : loaders));

    int warp = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
    if (warp >= warps) {
        if constexpr (moves_registers)
            shed_registers<56>();
        return load_tiles(layer, source, reordered, pipeline, memory, warp - warps);
    }
    if constexpr (moves_registers)
        claim_registers<crew_registers>();
#pragma unroll 1
    for (unsigned index = blockIdx.x; index < tiles_of(shape, layer); index += gridDim.x) {
        Task task(layer, index);
        Reader reader(layer, task.first_cell);
        Sums sums{};
#pragma unroll 1
        for (int step = 0; step < steps; step++) {
            pipeline.wait();
            multiply_step(sums, reader, memory + pipeline.offset(), step);
            pipeline.advance();
            pipeline.release_previous();
        }
        if (index + gridDim.x >= tiles_of(shape, layer))
            let_later_kernels_start();
        store_tile(destination, layer, task, sums);
    }
}

// All blocks get the same number of tiles, or one less.
inline auto launch_pass(const In &source, const Out &output, const Tensor &added) {
    auto tiles = tiles_of(cut, key_layer());
    launch_planes(convolve, even_piece(greatest(tiles, 1), device.multiprocessors), threads + loaders, source, output,
                  added);
}
