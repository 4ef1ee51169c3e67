// Which crews suit a product: a search by the model of their time.

#include "product/crew_cost.cuh"

constexpr int64_t sheets_for(int64_t count, int64_t rows) { return count == 1 && rows <= 64 ? 2 : 1; }

constexpr int64_t cycles_of(Crews crews, int64_t rows, int64_t columns, int64_t slice_depth, int64_t slices,
                            int64_t multiprocessors) {
    auto sheets = ceil_div(slice_depth, sheet_depth) * slices;
    return cycles_of(crews, rows, columns, slice_depth, slices, multiprocessors,
                     (rows + columns) * sheets / (rate_of_memory / row_bytes));
}

constexpr bool has_few_columns =
    2 * ceil_div(outline.columns.planned, crew_columns) <= target.multiprocessors && outline.columns.fixed;

// A load takes over a microsecond, so the more stages the better. But where narrow tiles fill the GPU, half the memory
// is enough, and the other half lets the next kernel's blocks get ready.
constexpr int64_t stages_for(int64_t count, int64_t rows, int64_t sheets) {
    auto room = rows <= 32 && !has_few_columns ? target.shared_per_block / 2 - 1024 : target.shared_per_block;
    return stages_within(room, count, rows, sheets);
}

constexpr Crews crews_for(int64_t count, int64_t rows, int64_t blocks_down, int64_t blocks_across) {
    auto sheets = sheets_for(count, rows), stages = stages_for(count, rows, sheets);
    auto held_registers = held_registers_for(count, rows);
    return {count, rows, blocks_down, blocks_across, sheets, stages, held_registers, count == 1 ? 16 : 4};
}

// A few rows only stream the weight. Too few blocks for that may all land in one half of the GPU, so each then gets a
// partner with no rows, which fetches half of its weights.
constexpr Crews narrow_crews_for(int64_t rows) { return crews_for(1, rows, has_few_columns ? 2 : 1, 1); }

// Of two that are equal, the one whose cluster shares the larger operand wins.
constexpr Crews fastest_crews() {
    constexpr int64_t rows = outline.rows.planned, columns = outline.columns.planned;
    constexpr int64_t slice_depth = least(planned_slice_depth, outline.depth.planned);
    constexpr int64_t down = columns >= rows ? 2 : 1, across = 2 / down;
    constexpr int64_t clusters[][2] = {{1, 1}, {down, across}, {across, down}, {1, 4}};

    if (left_is_deep && rows <= 32)
        return narrow_crews_for(rows <= 16 ? 16 : 32);

    Crews best = crews_for(1, 64, 1, 1);
    int64_t least_cycles = unbounded;
    for (int count = 1; count <= 3; count++) {
        for (int tile_rows = 16; tile_rows <= clamp(round_up(rows, left_is_deep ? 16 : 64), 16, 256); tile_rows += 16) {
            for (int i = 0; i < 4; i++) {
                Crews crews = crews_for(count, tile_rows, clusters[i][0], clusters[i][1]);
                int64_t cycles = cycles_of(crews, rows, columns, slice_depth, planned_slices, target.multiprocessors);
                if (is_possible(crews) && cycles < least_cycles)
                    best = crews, least_cycles = cycles;
            }
        }
    }
    return best;
}
