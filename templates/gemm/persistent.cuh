// The template for f16 and bf16 on sm_90a. Included after a pass.
//
// Knobs shape the crews that fit the planned sizes. Where the sizes are open, some smaller tiles come along, and lookup
// takes the fastest. The narrowest streams the weight for a few rows.

constexpr int priority = 2;
constexpr bool architecture_specific = true;
static_assert(target.sm == 90, "it needs sm_90");
static_assert(math == tensor && value_bytes == 2, "it needs f16 or bf16 with math=tensor");

#include "product/by_crews.cuh"
#include "sizes.cuh"

#include "box_feeds.cuh"
#include "crew_choice.cuh"
#include "output.cuh"

// ---- Choosing tiles ----

constexpr Crews pick = fastest_crews();

constexpr int crew_count = knob({1, 2, 3}, pick.count);
constexpr int tile_rows = knob({16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 192, 224, 256}, pick.rows);
constexpr int blocks_down = knob({1, 2}, pick.blocks_down);
constexpr int blocks_across = knob({1, 2, 4}, pick.blocks_across);
constexpr int sheets = knob({1, 2}, sheets_for(crew_count, tile_rows));
constexpr int stages = knob({3, 4, 5, 6, 8, 10}, stages_for(crew_count, tile_rows, sheets));
constexpr int held_registers = knob({0, 32, 64}, held_registers_for(crew_count, tile_rows));
constexpr int ahead = knob({0, 4, 16}, pick.ahead);

constexpr Crews top_crews{crew_count, tile_rows, blocks_down, blocks_across, sheets, stages, held_registers, ahead};
static_assert(is_possible(top_crews), "no crew can take this tile: check the knobs against their lists");
static_assert(shared_bytes_of(top_crews) <= target.shared_per_block, "the stages need too much shared memory");

constexpr Crews triple_crews = crews_for(3, 128, 2, 1),
                double_crews = may_slice ? crews_for(2, 128, 1, 2) : crews_for(2, 128, 1, 1);
constexpr Crews single_crews = crews_for(1, 64, 1, 1), narrow_crews = narrow_crews_for(16);

constexpr bool comes_along(Crews crews) {
    return is_open && is_possible(crews) && crews.count * crews.rows < crew_count * tile_rows;
}

// ---- Kernels ----

template <const Crews &crews, bool is_used>
__device__ void multiply_tiles(const TensorMap &left_map, const TensorMap &right_map, OutputMaps maps,
                               const Output &output) {
    if constexpr (is_used) {
        using Loop = ByCrews<crews>;
        Tiles<Loop::rows * Loop::blocks_down, Loop::columns * Loop::blocks_across> tiles{output.sizes};
        Reuse right_reuse = tiles.down() == 1 ? Reuse::never : Reuse::likely;
        Loop::multiply(tiles, BoxFeeds<Loop>(left_map, right_map, right_reuse), output, maps);
    }
}

#define MAP const __grid_constant__ TensorMap
#define KERNEL(name, crews, is_used)                                                                                   \
    __global__ void __launch_bounds__(threads_of(crews), 1)                                                            \
        name(MAP left_map, MAP right_map, MAP output_map, MAP residual_map, Output output) {                           \
        multiply_tiles<crews, is_used>(left_map, right_map, {output_map, output.residual ? residual_map : output_map}, \
                                       output);                                                                        \
    }

KERNEL(multiply, top_crews, true)
KERNEL(multiply_triple, triple_crews, comes_along(triple_crews))
KERNEL(multiply_double, double_crews, comes_along(double_crews))
KERNEL(multiply_single, single_crews, comes_along(single_crews))
KERNEL(multiply_narrow, narrow_crews, comes_along(narrow_crews))
#undef KERNEL
#undef MAP

// ---- The recipe ----

struct Choice {
    Crews crews;
    int64_t cycles;
};

inline auto choice_of(Crews crews, Product sizes, int64_t slice_depth, int64_t slices) {
    return Choice{crews, cycles_of(crews, sizes.rows, sizes.columns, least(slice_depth, sizes.depth), slices,
                                   device.multiprocessors)};
}

inline auto faster_of(Choice best, Crews crews, Product sizes, int64_t slice_depth, int64_t slices) {
    auto other = choice_of(crews, sizes, slice_depth, slices);
    return comes_along(crews) && other.cycles < best.cycles ? other : best;
}

constexpr bool is_chosen(Crews crews, Crews chosen) {
    return comes_along(crews) && crews.count == chosen.count && crews.rows == chosen.rows;
}

// `added` is the residual, or the output again in a pass that has none.
inline auto launch_product(const In &left, const In &right, const Out &output, const Tensor &added) {
    auto sizes = product();
    auto rows = sizes.rows, columns = sizes.columns, depth = sizes.depth, output_stride = sizes.output_stride;
    auto slice_depth = slice_depth_of(rows, columns, depth), slices = ceil_div(depth, slice_depth);
    auto takes_vectors = rows_take_vectors(sizes) && aligned(output, 16) && aligned(added, 16);
    require(sizes.left_stride % chunk_values == 0 && sizes.right_stride % chunk_values == 0,
            "the operands' row strides must be multiples of 16 bytes");
    require(greatest(rows, greatest(columns, depth)) <= 1 << 30, "m, k and n must be at most 2^30");
    require(aligned(left, 16) && aligned(right, 16), "the operands must be aligned to 16 bytes");

    auto top = choice_of(top_crews, sizes, slice_depth, slices);
    auto from_triple = faster_of(top, triple_crews, sizes, slice_depth, slices);
    auto from_double = faster_of(from_triple, double_crews, sizes, slice_depth, slices);
    auto from_single = faster_of(from_double, single_crews, sizes, slice_depth, slices);
    auto crews = faster_of(from_single, narrow_crews, sizes, slice_depth, slices).crews;

    TensorMap left_map{left,
                       {left_is_deep ? rows : depth, left_is_deep ? depth : rows},
                       {sizes.left_stride, 1},
                       {shared_rows(left_is_deep, crews.rows, crews.blocks_across), 64},
                       row_bytes};
    TensorMap right_map{right,
                        {right_is_deep ? columns : depth, right_is_deep ? depth : columns},
                        {sizes.right_stride, 1},
                        {shared_rows(right_is_deep, columns_of(crews), crews.blocks_down), 64},
                        row_bytes};
    // Where the copy engine cannot serve the output, these are empty.
    auto mapped_rows = takes_vectors ? rows : 0, mapped_stride = round_up(output_stride, output_width);
    TensorMap output_map{
        output, {mapped_rows, columns}, {mapped_stride, 1}, {box_rows_of(crews), 8 * output_width}, row_bytes};
    TensorMap residual_map{
        added, {mapped_rows, columns}, {mapped_stride, 1}, {box_rows_of(crews), 8 * output_width}, row_bytes};
    auto tiles = cluster_tiles(crews, rows, columns, slices);
    if (is_chosen(narrow_crews, crews))
        launch_crews(multiply_narrow, narrow_crews, tiles);
    else if (is_chosen(single_crews, crews))
        launch_crews(multiply_single, single_crews, tiles);
    else if (is_chosen(double_crews, crews))
        launch_crews(multiply_double, double_crews, tiles);
    else if (is_chosen(triple_crews, crews))
        launch_crews(multiply_triple, triple_crews, tiles);
    else
        launch_crews(multiply, top_crews, tiles);
}
