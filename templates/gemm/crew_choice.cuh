// Which crews suit a product: a model of its time in cycles, and a search by it.

// A cluster lies within one group of multiprocessors, and larger ones leave some over.
constexpr int64_t most_clusters(Crews crews, int64_t multiprocessors) {
    return greatest((blocks_of(crews) > 2 ? multiprocessors * 10 / 11 : multiprocessors) / blocks_of(crews), 1);
}

constexpr int64_t cluster_tiles(Crews crews, int64_t rows, int64_t columns, int64_t slices) {
    return ceil_div(rows, crews.rows * crews.blocks_down) * ceil_div(columns, columns_of(crews) * crews.blocks_across) *
           slices;
}

constexpr int64_t cycles_of(Crews crews, int64_t rows, int64_t columns, int64_t slice_depth, int64_t slices,
                            int64_t multiprocessors) {
    auto tiles = cluster_tiles(crews, rows, columns, slices);
    auto waves = ceil_div(tiles, most_clusters(crews, multiprocessors));
    auto busy = ceil_div(tiles, greatest(waves, 1)) * blocks_of(crews);
    auto multiplying = crews.count * greatest(2 * crews.rows, crews.rows + 80);
    auto receiving = sheet_bytes_of(crews) / 52;
    auto reading = busy * (crews.rows / crews.blocks_across + columns_of(crews) / crews.blocks_down) * row_bytes / 4000;
    auto sheet = greatest(multiplying, greatest(receiving, reading)) + (receiving + reading) / 16;
    return waves * (ceil_div(slice_depth, sheet_depth) * sheet + 400) + crews.rows * crews.count * 4 +
           (blocks_of(crews) > 1 ? 500 : 0);
}

constexpr int64_t sheets_for(int64_t count, int64_t rows) { return count == 1 && rows <= 64 ? 2 : 1; }

constexpr int64_t held_registers_for(int64_t count, int64_t rows) {
    return clamp((most_registers_for(count) - 40 - rows / 2) / 16 * 16, 0, least(64, rows * size_of(out_dtype) / 8));
}

constexpr int64_t stages_for(int64_t count, int64_t rows, int64_t sheets) {
    auto fixed_bytes = shared_bytes_of({count, rows, 1, 1, sheets, 0, 0, 0});
    auto room = rows <= 32 ? target.shared_per_block / 2 - 1024 : target.shared_per_block;
    return least((room - fixed_bytes) / (sheets * (rows + count * crew_columns) * row_bytes + 16), 8);
}

constexpr Crews crews_for(int64_t count, int64_t rows, int64_t blocks_down, int64_t blocks_across) {
    auto sheets = sheets_for(count, rows);
    return {count,
            rows,
            blocks_down,
            blocks_across,
            sheets,
            stages_for(count, rows, sheets),
            held_registers_for(count, rows),
            4};
}

constexpr Crews fastest_crews() {
    Crews best = crews_for(1, 64, 1, 1);
    int64_t least_cycles = unbounded;
    for (int count = 1; count <= 3; count++) {
        for (int rows = 16; rows <= (count == 3 ? 192 : 256) && rows < outline.rows.planned + 64;
             rows += rows < 32 ? 16 : 32) {
            for (int cluster = 0; cluster < 3; cluster++) {
                Crews crews = crews_for(count, rows, 1 + cluster / 2, 1 + cluster % 2);
                int64_t cycles = cycles_of(crews, outline.rows.planned, outline.columns.planned,
                                           least(planned_slice_depth, outline.depth.planned), planned_slices,
                                           target.multiprocessors);
                if (is_possible(crews) && cycles < least_cycles)
                    best = crews, least_cycles = cycles;
            }
        }
    }
    return best;
}
