// The knobs of `resident`, and how it picks them. The thresholds come from `kiln tune` on an H100.

// The rules count in vectors of this width. With two inputs, the statistics of eight planes take too many registers.
constexpr int64_t widest = least(natural_width(), planar || inputs == 1 ? 8 : 4);

constexpr bool plane_is_open = !plane_is_fixed && size_of_plane(largest) >= vast;

// A small tensor is one wave of blocks and waits for latency: it wants many threads with little work each. A large one
// wants few and small clusters, and whole cache lines.
constexpr int64_t load = load_per_multiprocessor(widest);
constexpr bool tiny = load <= (planar ? 2048 : 640), one_wave = load <= (planar ? 8192 : 4096);

constexpr bool lines_fit = usual.runs * 8 <= most_team * 256 * register_items(widest);
constexpr bool whole_lines = !planar && element_bytes >= 4 && !one_wave && plane_is_fixed && lines_fit;
constexpr int row_bytes = knob({planar ? 64 : 32, 64, planar ? 64 : 128}, whole_lines ? 128 : 64);

constexpr int64_t usual_vectors = slab_rows(usual, widest) * columns_for(row_bytes, widest);
constexpr bool crowds_largest_team = planar && most_team > 1 && usual_vectors > most_team * 256 * 12;

constexpr int64_t widest_depth() {
    if (plane_is_open)
        return planar ? 4 : register_items(widest);
    if (usual_vectors <= 1024)
        return (planar ? tiny && usual_vectors <= 512 : usual_vectors <= 256) ? 2 : 4;
    if (planar ? one_wave && usual_vectors % 1024 == 0 && !crowds_largest_team : tiny)
        return 4;
    // With 16-bit channels a plane has few bytes in each thread, which makes the reduction dear: give a thread more.
    bool pays = inputs == 1 ? !one_wave && usual_vectors <= 4096 : usual_vectors > 8192;
    if (!planar && element_bytes == 2 && pays)
        return 16;
    return greatest(register_items(widest), crowds_largest_team ? 8 : 1);
}

// Twice as many vectors of half the width leave a thread the same bytes, but half as many planes to reduce.
constexpr bool reduction_is_dear = !planar && plane_is_fixed && usual_vectors <= 32768;
constexpr bool halved = reduction_is_dear && widest == full_width && widest > 2 && widest_depth() <= 8;
constexpr int width = knob({natural_width(), other_width()}, halved ? widest / 2 : widest);

// The items for each thread, where the slab's size allows.
constexpr int64_t elements_of_thread = widest * widest_depth();
constexpr int depth = knob({2, 4, 8, 16}, clamp(elements_of_thread / width, 2, 16));

constexpr int64_t untuned_threads() {
    if (most_team == 1 && usual_vectors > 512 * register_items(widest))
        return 512;
    if (plane_is_open)
        return 256;
    bool few_blocks = !planar && most_team > 1 && usual_vectors >= 2048 && usual_vectors <= 8192;
    return few_blocks || usual_vectors * widest / width <= (planar ? 64 : 128) * depth ? 128 : 256;
}

constexpr int threads = knob({128, 256, 512}, untuned_threads());

// What stays in registers is not stashed, which leaves shared memory for more blocks.
constexpr int most_batch = knob({least(depth, 4), least(depth, 8), depth},
                                least(depth, greatest(register_items(width), crowds_largest_team ? 8 : 1)));
constexpr int streaming = knob({0, 1}, !planar || tiny);
