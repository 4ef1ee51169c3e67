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

#include "box_feed.cuh"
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
static_assert(is_possible(top_crews), "no crew can take this tile");
static_assert(shared_bytes_of(top_crews) <= target.shared_per_block, "the stages need too much shared memory");

constexpr bool is_open = !outline.rows.fixed || !outline.columns.fixed || (may_slice && !outline.depth.fixed);
constexpr bool comes_along(Crews crews) {
    return is_open && is_possible(crews) && crews.count * crews.rows < crew_count * tile_rows;
}

constexpr Crews middle_crews = crews_for(2, 128, 1, 2), small_crews = crews_for(1, 64, 1, 1),
                narrow_crews = crews_for(1, 16, 1, 1);

// ---- Kernels ----

template <const Crews &crews, bool is_used>
__device__ void multiply_tiles(const TensorMap &left_map, const TensorMap &right_map, const TensorMap &output_map,
                               const Output &output) {
    if constexpr (is_used) {
        using Loop = ByCrews<crews>;
        Tiles<Loop::rows * Loop::blocks_down, Loop::columns * Loop::blocks_across> tiles{output.sizes};
        Reuse right_reuse = tiles.down() == 1 ? Reuse::never : Reuse::likely;
        Loop::multiply(tiles, BoxFeeds<Loop>(left_map, right_map, right_reuse), output, output_map);
    }
}

__global__ void __launch_bounds__(threads_of(top_crews), 1)
    multiply(const __grid_constant__ TensorMap left_map, const __grid_constant__ TensorMap right_map,
             const __grid_constant__ TensorMap output_map, Output output) {
    multiply_tiles<top_crews, true>(left_map, right_map, output_map, output);
}

__global__ void __launch_bounds__(threads_of(middle_crews), 1)
    multiply_middle(const __grid_constant__ TensorMap left_map, const __grid_constant__ TensorMap right_map,
                    const __grid_constant__ TensorMap output_map, Output output) {
    multiply_tiles<middle_crews, comes_along(middle_crews)>(left_map, right_map, output_map, output);
}

__global__ void __launch_bounds__(threads_of(small_crews), 1)
    multiply_small(const __grid_constant__ TensorMap left_map, const __grid_constant__ TensorMap right_map,
                   const __grid_constant__ TensorMap output_map, Output output) {
    multiply_tiles<small_crews, comes_along(small_crews)>(left_map, right_map, output_map, output);
}

__global__ void __launch_bounds__(threads_of(narrow_crews), 1)
    multiply_narrow(const __grid_constant__ TensorMap left_map, const __grid_constant__ TensorMap right_map,
                    const __grid_constant__ TensorMap output_map, Output output) {
    multiply_tiles<narrow_crews, comes_along(narrow_crews)>(left_map, right_map, output_map, output);
}

// ---- The recipe ----

// All clusters get the same number of tiles, or one less.
template <class Kernel>
inline auto launch_crews(Kernel *kernel, Crews crews, Product sizes, int64_t slices) {
    auto tiles = cluster_tiles(crews, sizes.rows, sizes.columns, slices);
    auto waves = greatest(ceil_div(tiles, most_clusters(crews, device.multiprocessors)), 1);
    launch(kernel, ceil_div(tiles, waves) * blocks_of(crews), threads_of(crews), shared(shared_bytes_of(crews)),
           cluster(blocks_of(crews)), dependent);
}

inline auto cycles_on_device(bool is_there, Crews crews, Product sizes, int64_t slice_depth, int64_t slices) {
    return is_there ? cycles_of(crews, sizes.rows, sizes.columns, least(slice_depth, sizes.depth), slices,
                                device.multiprocessors)
                    : unbounded;
}

inline auto launch_product(const In &left, const In &right, const Out &output) {
    auto sizes = product();
    auto rows = sizes.rows, columns = sizes.columns, depth = sizes.depth, output_stride = sizes.output_stride;
    auto slice_depth = slice_depth_of(rows, columns, depth), slices = ceil_div(depth, slice_depth);
    auto takes_vectors = rows_take_vectors(sizes) && aligned(output, 16) && extras_are_aligned();
    require(sizes.left_stride % chunk_values == 0 && sizes.right_stride % chunk_values == 0,
            "the operands' row strides must be multiples of 16 bytes");
    require(greatest(rows, greatest(columns, depth)) <= 1 << 30, "m, k and n must be at most 2^30");
    require(aligned(left, 16) && aligned(right, 16) && aligned(output, 16),
            "the operands and the output must be aligned to 16 bytes");

    auto top = cycles_on_device(true, top_crews, sizes, slice_depth, slices);
    auto middle = cycles_on_device(comes_along(middle_crews), middle_crews, sizes, slice_depth, slices);
    auto small = cycles_on_device(comes_along(small_crews), small_crews, sizes, slice_depth, slices);
    auto narrow = cycles_on_device(comes_along(narrow_crews), narrow_crews, sizes, slice_depth, slices);
    auto best = least(least(top, middle), least(small, narrow));
    auto is_narrow = comes_along(narrow_crews) && narrow == best;
    auto is_small = comes_along(small_crews) && small == best;
    auto is_middle = comes_along(middle_crews) && middle == best;
    auto crews = is_narrow ? narrow_crews : is_small ? small_crews : is_middle ? middle_crews : top_crews;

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
    TensorMap output_map{output,
                         {rows_take_vectors(sizes) ? rows : 0, columns},
                         {round_up(output_stride, output_width), 1},
                         {box_rows_of(crews), 8 * output_width},
                         row_bytes};
    if (is_narrow)
        launch_crews(multiply_narrow, narrow_crews, sizes, slices);
    else if (is_small)
        launch_crews(multiply_small, small_crews, sizes, slices);
    else if (is_middle)
        launch_crews(multiply_middle, middle_crews, sizes, slices);
    else
        launch_crews(multiply, top_crews, sizes, slices);
}
