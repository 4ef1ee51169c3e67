// The main loop for any GPU: a block takes one tile, and its warps both load it and multiply it.

#include "panel.cuh"
#include "ring.cuh"
#include "staging.cuh"

#include "by_fma.cuh"
#include "by_mma.cuh"

struct Tiling {
    int64_t warp_rows, warp_columns, warps_down, warps_across, step_bytes, stages;
};

constexpr int64_t rows_of(Tiling tiling) { return tiling.warp_rows * tiling.warps_down; }
constexpr int64_t columns_of(Tiling tiling) { return tiling.warp_columns * tiling.warps_across; }
constexpr int64_t threads_of(Tiling tiling) { return tiling.warps_down * tiling.warps_across * warp_size; }

// Turning is done by copies of single words, which pay only where each is used often.
constexpr bool turns(Tiling tiling) {
    return !on_tensor_cores && dtype == f32 && target.sm >= 80 && tiling.warp_rows * tiling.warp_columns >= 2048;
}

constexpr int64_t stage_bytes_of(Tiling tiling) {
    auto padding = turns(tiling) ? (left_is_deep + right_is_deep) * chunk_values : 0;
    return (rows_of(tiling) + columns_of(tiling) + padding) * tiling.step_bytes;
}
constexpr int64_t piece_rows_of(Tiling tiling) { return least(tiling.warp_rows, 16); }
constexpr int64_t staging_bytes_of(Tiling tiling) { return staging_bytes(piece_rows_of(tiling), tiling.warp_columns); }

constexpr int64_t shared_bytes_of(Tiling tiling) {
    return greatest(tiling.stages * stage_bytes_of(tiling), threads_of(tiling) / warp_size * staging_bytes_of(tiling));
}

constexpr int64_t sum_registers_of(Tiling tiling) {
    return tiling.warp_rows * tiling.warp_columns / warp_size * size_of(wide) / 4;
}

constexpr bool is_possible(Tiling tiling) {
    return is_power_of_two(tiling.warp_rows, on_tensor_cores ? 8 : 4, 128) &&
           is_power_of_two(tiling.warp_columns, on_tensor_cores ? 16 : 8, 128) &&
           is_power_of_two(tiling.warps_down, 1, 8) && is_power_of_two(tiling.warps_across, 1, 8) &&
           is_power_of_two(tiling.step_bytes, on_tensor_cores ? 64 : 32, 512) && tiling.stages >= 2 &&
           sum_registers_of(tiling) <= 128 && threads_of(tiling) <= 256 &&
           (left_is_deep || rows_of(tiling) >= chunk_values) &&
           greatest(rows_of(tiling), columns_of(tiling)) <= threads_of(tiling) * chunk_values;
}

template <const Tiling &tiling>
struct ByWarps {
    static constexpr int rows = rows_of(tiling), columns = columns_of(tiling), threads = threads_of(tiling);
    static constexpr int warp_rows = tiling.warp_rows, warp_columns = tiling.warp_columns;
    static constexpr int step_depth = tiling.step_bytes / value_bytes;

    using Engine = std::conditional_t<on_tensor_cores, ByMma<rows, columns, step_depth, warp_rows, warp_columns>,
                                      ByFma<rows, columns, step_depth, warp_rows, warp_columns, turns(tiling)>>;

    template <class Feed, class Output>
    __device__ static void multiply(Tile tile, Feed &feed, const Output &output) {
        constexpr int stage_bytes = stage_bytes_of(tiling), warp_bytes = staging_bytes_of(tiling),
                      piece_rows = piece_rows_of(tiling);
        constexpr unsigned across = columns / warp_columns;
        unsigned warp = threadIdx.x / warp_size, row = warp / across * warp_rows, column = warp % across * warp_columns;

        Ring<tiling.stages, stage_bytes, Feed> ring(dynamic_shared<char>(), feed);
        Engine engine(row, column);
        engine.multiply(ring, tile.depth);
        ring.close();
        let_later_kernels_start();

        tile.row += row;
        tile.column += column;
        Wide *staging = reinterpret_cast<Wide *>(dynamic_shared<char>() + warp * warp_bytes);
        store_by_pieces<warp_rows, piece_rows, warp_columns>(
            output, tile, staging, [&](int piece) { engine.template put_piece<piece_rows>(staging, piece); });
    }
};
