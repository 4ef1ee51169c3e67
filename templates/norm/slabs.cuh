// How a tensor is cut into slabs, the pieces that are normalised independently.
//
// Planar (nchw): a slab is one plane, and a vector holds neighbouring elements of it.
// Interleaved (nhwc): a slab is the planes of a few neighbouring channels of one sample, and a vector holds one element
// of each of several planes.
//
// Either way a slab is a matrix of vectors, `columns` wide; a planar one has one column.

constexpr bool planar = layout == nchw || c.max == 1;
constexpr int64_t element_bytes = size_of(dtype);
constexpr int64_t full_width = 16 / element_bytes;

// The greatest power of two up to `most` that divides all values of a dimension.
template <class Dimension>
constexpr int64_t even_width(const Dimension &, int64_t most) {
    return least(Dimension::multiple_of & -Dimension::multiple_of, most);
}

// Elements in a vector. Planes that do not start on a vector's boundary have loose elements at their edges, which cost
// less than narrow vectors do unless the planes are small. An open c is taken to be a multiple of the full width.
constexpr int64_t natural_width() {
    if (!planar)
        return c.fixed ? even_width(c, full_width) : full_width;
    int64_t even = even_width(spatial, full_width);
    return spatial.max <= 128 || (spatial.max <= 1024 && even * element_bytes >= 8) ? even : full_width;
}

// The one that is worth a try beside it: with or without loose elements, or with half as many planes in a thread.
constexpr int64_t other_width() {
    if (!planar)
        return greatest(natural_width() / 2, 1);
    return natural_width() == full_width ? even_width(spatial, full_width) : full_width;
}

constexpr bool has_edges(int64_t width) { return planar && spatial.multiple_of % width != 0; }

// The columns that make a row of `bytes`, or fewer if the channels do not fill it. A slab has at most 64 planes.
constexpr int64_t columns_for(int64_t bytes, int64_t width) {
    int64_t wanted = clamp(bytes / element_bytes, width, 64) / width;
    return planar ? 1 : least(least(wanted, warp_size), bit_ceil(ceil_div(least(c.max, 64), width)));
}

constexpr int64_t slab_planes(int64_t columns, int64_t width) { return planar ? 1 : columns * width; }
constexpr int64_t slab_rows(int64_t elements, int64_t width) {
    return planar ? greatest(elements / width, 1) : elements;
}

// The fewest threads that can work on a slab: one for each loose element, or a whole warp and one for each plane.
constexpr int64_t fewest_lanes(int64_t columns, int64_t width) {
    return planar ? (has_edges(width) ? 2 * width : 1) : greatest(warp_size, columns * width);
}

// The items that a thread keeps in registers: 128 bytes, if 16 loads can bring that much.
constexpr int64_t register_items(int64_t width) { return least(128 / (width * element_bytes), 16) / inputs; }

// The vectors in a typical tensor for each multiprocessor. A tensor with an open n or c is taken to be large.
constexpr int64_t load_per_multiprocessor(int64_t width) {
    return n.fixed && c.fixed && spatial.typical < 1 << 24 && n.typical < (1 << 24) / c.typical
               ? n.typical * c.typical * spatial.typical / width / target.multiprocessors
               : 1 << 24;
}
