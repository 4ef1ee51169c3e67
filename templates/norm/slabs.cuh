// How a tensor is cut into slabs, the pieces that are normalised independently. A slab is a matrix of vectors.
//
// Planar: a slab is one plane, in one column, and a vector holds neighbouring elements of a run.
// Interleaved, where runs have one element: a slab is the planes of a few neighbouring channels, a row is a run of
// each, and a vector holds one element of each of several planes. Woven: see woven_crew.cuh.

constexpr bool one_run = is_fixed.runs && usual.runs == 1;
constexpr bool planar = !woven && (one_run || largest.length > 1);
constexpr bool plane_is_fixed = is_fixed.runs && is_fixed.length;

// Short runs share their sectors with other channels, so a planar slab would fetch and write mostly parts of sectors.
// A small tensor of listed planes gains more from planar slabs' short code than it loses by that.
constexpr int64_t longest_short_run = 64;
constexpr bool runs_are_short(View view) {
    int64_t bytes = view.length * element_bytes, fewest_bytes = is_fixed.length ? 16 : 64;
    bool many = view.runs >= 128 && (!is_fixed.length || view.runs >= (1 << 21) / greatest(period_of(view), 1));
    return !one_run && (bytes < fewest_bytes || (many && bytes % 32 != 0 && view.length <= longest_short_run));
}

// Elements in a vector. Runs that do not start on a vector's boundary have loose elements at their edges, which cost
// less than narrow vectors do unless the runs are short. Open channels are taken to be a multiple of the full width.
constexpr int64_t natural_width() {
    if (!planar)
        return is_fixed.channels ? even_width(usual.channels) : full_width;
    int64_t even = even_width(evenness.length);
    bool small = largest.length <= (one_run ? 128 : 64) || (largest.length <= 1024 && even * element_bytes >= 8);
    return small ? even : full_width;
}

// The one that is worth a try beside it: with or without loose elements, or with half as many planes in a thread.
constexpr int64_t other_width() {
    if (!planar)
        return greatest(natural_width() / 2, 1);
    return natural_width() == full_width ? even_width(evenness.length) : full_width;
}

// With two inputs, the statistics of eight planes leave too few registers.
constexpr int64_t roomy_width() { return least(natural_width(), planar || inputs == 1 ? 8 : 4); }

constexpr bool has_edges(int64_t width) { return planar && evenness.length % width != 0; }

// The vectors that a run holds wherever it starts, and the elements that are left.
constexpr int64_t vectors_of_run(int64_t length, int64_t width) {
    int64_t longest_head = has_edges(width) ? width - least(even_width(length), width) : 0;
    return greatest(length - longest_head, 0) / width;
}
constexpr int64_t loose_of_run(int64_t length, int64_t width) {
    return has_edges(width) ? length - vectors_of_run(length, width) * width : 0;
}

// The columns that make a row of `bytes`, or fewer if the channels do not fill it. A slab has at most 64 planes.
constexpr int64_t columns_for(int64_t bytes, int64_t width) {
    int64_t wanted = clamp(bytes / element_bytes, width, 64) / width;
    return planar ? 1 : least(least(wanted, warp_size), bit_ceil(ceil_div(least(largest.channels, 64), width)));
}

constexpr int64_t planes_in(int64_t columns, int64_t width) { return planar ? 1 : columns * width; }
constexpr int64_t slab_rows(View view, int64_t width) {
    return greatest(planar ? view.runs * vectors_of_run(view.length, width) : view.runs, 1);
}

struct Cut {
    int64_t planes, columns, rows; // of a slab
};

// The fewest threads that can work on a slab: one for each loose element of a run, or a warp and one for each plane.
constexpr int64_t fewest_lanes(int64_t columns, int64_t width) {
    return planar ? (has_edges(width) ? 2 * width : 1) : greatest(warp_size, columns * width);
}

// The items that a thread keeps in registers: 128 bytes, if 16 loads can bring that much. Then its loose ones.
constexpr int64_t register_items(int64_t width) { return least(128 / (width * element_bytes), 16) / inputs; }
constexpr int64_t unaligned_items = register_items(1) / (dtype == f64 ? 2 : 1); // each has an address too
constexpr int loose_items = one_run ? 1 : 2;

// The vectors in a typical tensor for each multiprocessor. A tensor with an open n or c is taken to be large.
constexpr int64_t load_per_multiprocessor(int64_t width) {
    return n.fixed && c.fixed && spatial.typical < 1 << 24 && n.typical < (1 << 24) / c.typical
               ? n.typical * c.typical * spatial.typical / width / target.multiprocessors
               : 1 << 24;
}

constexpr int64_t most_static_shared = 48 * 1024;

// For the recipes of planar and interleaved slabs.
inline auto require_whole_vectors(View view, int64_t width) {
    require(planar || view.channels % width == 0, "the channels are not a whole number of 16-byte vectors");
    require(!planar || !runs_are_short(view), "spatial={spatial} is too short a run to be read on its own");
}
