// The knobs of `resident`, and how it picks them. The thresholds come from `kiln tune` on an H100.

constexpr bool plane_is_open = !plane_is_fixed && size_of_plane(largest) >= vast;
constexpr int64_t load = load_per_multiprocessor(roomy_width());

// A small tensor is one wave of blocks and waits for latency: it wants many threads with little work each. A large one
// wants few and small clusters, and whole cache lines.
constexpr int64_t bytes_read = load * roomy_width() * element_bytes * inputs;
constexpr bool one_wave = planar ? load <= 8192 : most_team > 1 && bytes_read <= 110000;
constexpr bool tiny = planar && load <= 2048;

constexpr int64_t usual_slabs_of(int64_t bytes) {
    return usual.instances * ceil_div(usual.channels, planes_in(columns_for(bytes, roomy_width()), roomy_width()));
}

constexpr int64_t untuned_row_bytes() {
    if (!planar && one_wave)
        return usual_slabs_of(64) < 8 ? 32 : 64;
    bool lines_fit = plane_is_fixed && usual.runs * 8 <= most_team * 256 * register_items(roomy_width());
    return !planar && element_bytes >= 4 && load > 4096 && lines_fit ? 128 : 64;
}

constexpr int row_bytes = knob({planar ? 64 : 32, 64, planar ? 64 : 128}, untuned_row_bytes());

constexpr int64_t usual_vectors = slab_rows(usual, roomy_width()) * columns_for(row_bytes, roomy_width());
constexpr bool crowds_largest_team = planar && most_team > 1 && usual_vectors > most_team * 256 * 12;

struct Picks {
    int64_t width, elements_of_thread, threads;
    int64_t most_batch; // or 0 for `register_items`
};

// Without clusters, a large slab needs the largest block.
constexpr int64_t threads_or(int64_t threads) {
    return most_team == 1 && usual_vectors > 512 * register_items(roomy_width()) ? 512 : threads;
}

// Finding the runs of an open plane takes many registers and instructions, which deep threads of short batches repay.
constexpr Picks open_planar_picks() {
    int64_t width = roomy_width();
    if (one_run && inputs == 2 && target.sm < 90) // where larger blocks or batches spill
        return {width, width * 8, threads_or(128), 2};
    if (one_run)
        return {width, width * 4 * inputs, threads_or(256)};
    return {width, width * 16, threads_or(element_bytes == 2 ? 128 : 256), 2 * inputs};
}

constexpr int64_t planar_depth() {
    int64_t in_registers = register_items(roomy_width());
    if (!one_run && roomy_width() * element_bytes <= 4)
        return 8;
    if (usual_vectors <= 1024)
        return tiny && usual_vectors <= 512 ? 2 : 4;
    if (!one_run && usual_vectors <= 256 * 8) // which needs no cluster
        return 8;
    if (!one_run && inputs == 1 && ceil_div(usual_vectors, 8 * 256 * 8) == 2) // which keeps the cluster to 8
        return 16;
    if (crowds_largest_team)
        return greatest(in_registers, 8);
    return one_wave && usual_vectors % 1024 == 0 ? 4 : in_registers;
}

constexpr Picks planar_picks() {
    int64_t width = roomy_width(), depth = planar_depth();
    return {width, width * depth, threads_or(usual_vectors <= 64 * depth ? 128 : 256),
            crowds_largest_team ? greatest(register_items(width), 8) : 0};
}

// A slab is spread over as large a cluster as lets all start at once: the GPU has room for seven of more than 8 blocks.
constexpr Picks one_wave_picks() {
    int64_t slabs = usual_slabs_of(row_bytes), slab_bytes = usual_vectors * roomy_width() * element_bytes;
    int64_t team = slab_bytes <= 16384 ? 1 : slabs <= 7 ? most_team : clamp(448 / slabs, 1, 8);
    // A block that is alone on its multiprocessor may take all of the registers.
    bool alone = slabs * team <= 120 && slab_bytes <= team * 65536;
    int64_t block_bytes = clamp(bit_ceil(ceil_div(slab_bytes, team)), 2048, alone ? 65536 : 65536 / inputs);
    bool crowded = slabs * ceil_div(slab_bytes, block_bytes) > 256 && block_bytes * inputs <= 32768;
    int64_t threads = block_bytes <= 8192 || crowded ? 128 : block_bytes * inputs > 65536 ? 512 : 256;
    int64_t vector_bytes = block_bytes / threads > 128 || element_bytes == 8 ? 16 : 8; // narrow ones reduce sooner
    int64_t width = least(vector_bytes / element_bytes, natural_width());
    return {width, block_bytes / threads / element_bytes, threads, alone && threads < 512 ? 16 : 0};
}

constexpr Picks many_waves_picks() {
    int64_t width = roomy_width(), depth = register_items(width);
    if (plane_is_open)
        return {width, width * depth, threads_or(256)};
    // With 16-bit channels a plane has few bytes in each thread, which makes the reduction dear: give a thread more.
    if (usual_vectors <= 1024)
        depth = usual_vectors <= 256 ? 2 : 4;
    else if (element_bytes == 2 && (inputs == 1 ? usual_vectors <= 4096 : usual_vectors > 8192))
        depth = 16;
    // Twice as many vectors of half the width leave a thread the same bytes, but half as many planes to reduce.
    bool halved = plane_is_fixed && usual_vectors <= 32768 && width == full_width && width > 2 && depth <= 8;
    bool small_blocks =
        usual_vectors <= 128 * depth || (most_team > 1 && usual_vectors >= 2048 && usual_vectors <= 8192);
    return {halved ? width / 2 : width, width * depth, threads_or(small_blocks ? 128 : 256)};
}

constexpr Picks picks = planar     ? (plane_is_open ? open_planar_picks() : planar_picks())
                        : one_wave ? one_wave_picks()
                                   : many_waves_picks();

constexpr int width = knob({natural_width(), other_width()}, picks.width);

// The items for each thread, where the slab's size allows.
constexpr int depth = knob({2, 4, 8, 16}, clamp(picks.elements_of_thread / width, 2, 16));
constexpr int threads = knob({128, 256, 512}, picks.threads);

// What stays in registers is not stashed, which leaves shared memory for more blocks.
constexpr int most_batch = knob({least(depth, 4), least(depth, 8), depth},
                                least(depth, picks.most_batch ? picks.most_batch : register_items(width)));

// What L2 is told to drop first: nothing, the inputs, or the output too.
constexpr int streaming = knob({0, 1, 2}, planar ? (tiny ? 2 : 0) : one_wave ? 1 : 2);
