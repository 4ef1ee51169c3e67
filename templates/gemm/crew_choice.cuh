// Which crews suit a product: a model of its time in cycles, and a search by it.

// A cluster lies within one group of multiprocessors, and larger ones leave some over.
constexpr int64_t most_clusters(Crews crews, int64_t multiprocessors) {
    return greatest((blocks_of(crews) > 2 ? multiprocessors * 10 / 11 : multiprocessors) / blocks_of(crews), 1);
}

constexpr int64_t cluster_tiles(Crews crews, int64_t rows, int64_t columns, int64_t slices) {
    return ceil_div(rows, crews.rows * crews.blocks_down) * ceil_div(columns, columns_of(crews) * crews.blocks_across) *
           slices;
}

// An H100's bytes a cycle, and its cycles for some things that happen once.
constexpr int64_t rate_in = 64, rate_out = 32, rate_of_l2 = 6000, rate_of_memory = 1800;
constexpr int64_t cycles_per_tile = 300, cycles_per_box = 20, cycles_per_cluster = 400;

// A crew's sheet takes two cycles a row, or more where reading shared memory is the limit. Three crews lose 3%.
constexpr int64_t sheet_cycles_of(Crews crews) {
    return crews.count * greatest(2 * crews.rows, crews.rows + 80) * (crews.count == 3 ? 103 : 100) / 100;
}

constexpr int64_t cycles_of(Crews crews, int64_t rows, int64_t columns, int64_t slice_depth, int64_t slices,
                            int64_t multiprocessors) {
    auto tiles = cluster_tiles(crews, rows, columns, slices), sheets = ceil_div(slice_depth, sheet_depth);
    auto clusters = most_clusters(crews, multiprocessors), waves = ceil_div(tiles, clusters);
    auto lines_read = crews.rows * crews.blocks_down + columns_of(crews) * crews.blocks_across;

    // The clock is faster while fewer multiply, which gives back a quarter of what an uneven last wave loses.
    auto multiplying = sheets * (3 * waves * clusters + tiles) / (4 * clusters) * sheet_cycles_of(crews);
    auto receiving = waves * sheets * sheet_bytes_of(crews) / rate_in;
    auto reading = tiles * sheets * lines_read / (rate_of_l2 / row_bytes);
    auto streaming = (rows + columns) * sheets * slices / (rate_of_memory / row_bytes);

    // A limit that does not bind still costs a little.
    auto looping =
        greatest(greatest(multiplying, receiving) + receiving / 4, greatest(reading, streaming)) + reading / 16;

    auto results = crews.rows * columns_of(crews) * size_of(out_dtype);
    auto hidden = slices > 1 ? 0 : crews.count * (crews.held_registers * 4 * crew_threads + staging_bytes_of(crews));
    auto storing = ((waves - 1) * greatest(results - hidden, 0) + results) / rate_out;
    auto starting = waves * (cycles_per_tile + cycles_per_box * crews.rows / box_rows_of(crews));
    return looping + storing + starting + (blocks_of(crews) > 1 ? cycles_per_cluster : 0);
}

constexpr int64_t sheets_for(int64_t count, int64_t rows) { return count == 1 && rows <= 64 ? 2 : 1; }

// What the sums and 40 others leave.
constexpr int64_t held_registers_for(int64_t count, int64_t rows) {
    return clamp((most_registers_for(count) - 40 - rows / 2) / 16 * 16, 0, least(64, rows * size_of(out_dtype) / 8));
}

constexpr bool has_few_columns =
    2 * ceil_div(outline.columns.planned, crew_columns) <= target.multiprocessors && outline.columns.fixed;

// A load takes over a microsecond, so the more stages the better. But where narrow tiles fill the GPU, half the memory
// is enough, and the other half lets the next kernel's blocks get ready.
constexpr int64_t stages_for(int64_t count, int64_t rows, int64_t sheets) {
    auto empty = Crews{count, rows, 1, 1, sheets, 0, 0, 0};
    auto room = rows <= 32 && !has_few_columns ? target.shared_per_block / 2 - 1024 : target.shared_per_block;
    return least((room - shared_bytes_of(empty)) / (sheets * sheet_bytes_of(empty) + 16), 16);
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
