// A model of the time that crews take for a product, in cycles, and what follows from a choice of crews.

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

// Memory takes `streaming` cycles to deliver the operands.
constexpr int64_t cycles_of(Crews crews, int64_t rows, int64_t columns, int64_t slice_depth, int64_t slices,
                            int64_t multiprocessors, int64_t streaming) {
    auto tiles = cluster_tiles(crews, rows, columns, slices), sheets = ceil_div(slice_depth, sheet_depth);
    auto clusters = most_clusters(crews, multiprocessors), waves = ceil_div(tiles, clusters);
    auto lines_read = crews.rows * crews.blocks_down + columns_of(crews) * crews.blocks_across;

    // The clock is faster while fewer multiply, which gives back a quarter of what an uneven last wave loses.
    auto multiplying = sheets * (3 * waves * clusters + tiles) / (4 * clusters) * sheet_cycles_of(crews);
    auto receiving = waves * sheets * sheet_bytes_of(crews) / rate_in;
    auto reading = tiles * sheets * lines_read / (rate_of_l2 / row_bytes);

    // A limit that does not bind still costs a little.
    auto looping =
        greatest(greatest(multiplying, receiving) + receiving / 4, greatest(reading, streaming)) + reading / 16;

    auto results = crews.rows * columns_of(crews) * size_of(out_dtype);
    auto hidden = slices > 1 ? 0 : crews.count * (crews.held_registers * 4 * crew_threads + staging_bytes_of(crews));
    auto storing = ((waves - 1) * greatest(results - hidden, 0) + results) / rate_out;
    auto starting = waves * (cycles_per_tile + cycles_per_box * crews.rows / box_rows_of(crews));
    return looping + storing + starting + (blocks_of(crews) > 1 ? cycles_per_cluster : 0);
}

// What the sums and 40 others leave.
constexpr int64_t held_registers_for(int64_t count, int64_t rows) {
    return clamp((most_registers_for(count) - 40 - rows / 2) / 16 * 16, 0, least(64, rows * size_of(out_dtype) / 8));
}

// As many as fit into `room` bytes.
constexpr int64_t stages_within(int64_t room, int64_t count, int64_t rows, int64_t sheets) {
    auto empty = Crews{count, rows, 1, 1, sheets, 0, 0, 0};
    return least((room - shared_bytes_of(empty)) / (sheets * sheet_bytes_of(empty) + 16), 16);
}

// All clusters get the same number of tiles, or one less.
template <class Kernel>
inline auto launch_crews(Kernel *kernel, Crews crews, int64_t tiles) {
    auto waves = greatest(ceil_div(tiles, most_clusters(crews, device.multiprocessors)), 1);
    launch(kernel, ceil_div(tiles, waves) * blocks_of(crews), threads_of(crews), shared(shared_bytes_of(crews)),
           cluster(blocks_of(crews)), dependent);
}
