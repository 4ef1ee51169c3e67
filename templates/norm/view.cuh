// All norms see their data as [instances, runs, channels, length]. A plane, which has one mean, is all that an instance
// has of a channel: `runs` runs of `length` neighbouring elements.
//
//                             instances   runs          channels      length
//     instance norm, nchw     n           1             c             spatial
//     instance norm, nhwc     n           spatial       c             1
//     batch norm, nchw        1           n             c             spatial
//     batch norm, nhwc        1           n * spatial   c             1
//     per activation          1           n             c * spatial   1

using Value = Element<dtype>;
using Wide = Element<wide>;
using Parameter = Element<param_dtype>;

constexpr int64_t element_bytes = size_of(dtype);
constexpr int64_t full_width = 16 / element_bytes; // elements in the widest vector

struct View {
    int64_t instances, runs, channels, length;
};

constexpr int64_t period_of(View view) { return view.channels * view.length; } // from one run to the next
constexpr int64_t size_of_plane(View view) { return view.runs * view.length; }

constexpr View view_of(int64_t samples, int64_t channels, int64_t elements) {
    int64_t instances = scope == over_spatial ? samples : 1, pooled = scope == over_spatial ? 1 : samples;
    if (c.max == 1 && (scope != over_n || spatial.max == 1)) // nothing lies between the runs
        return {instances, 1, 1, pooled * elements};
    if (scope == over_n)
        return {1, samples, channels * elements, 1};
    if (layout == nchw)
        return {instances, pooled, channels, elements};
    return {instances, pooled * elements, channels, 1};
}

// For a kernel's parameters.
struct Sizes {
    Samples n;
    Channels c;
    Elements spatial;

    __device__ View view() const { return view_of(n, c, spatial); }
};

// What is known of the view while compiling. An open dimension counts as at most `vast`, so that a product of two
// cannot overflow.
constexpr int64_t vast = 1 << 28;

template <class Dimension>
constexpr int64_t capped(const Dimension &, int64_t size) {
    return Dimension::fixed ? size : least(size, vast);
}

constexpr View is_fixed = view_of(n.fixed, c.fixed, spatial.fixed);
constexpr View usual = view_of(capped(n, n.typical), capped(c, c.typical), capped(spatial, spatial.typical));
constexpr View smallest = view_of(capped(n, n.min), capped(c, c.min), capped(spatial, spatial.min));
constexpr View largest = view_of(capped(n, n.max), capped(c, c.max), capped(spatial, spatial.max));

constexpr bool one_instance = is_fixed.instances && usual.instances == 1;

// The greatest power of two that divides a number, up to a full vector.
constexpr int64_t even_width(int64_t size) { return size == 0 ? full_width : least(size & -size, full_width); }

constexpr View evenness =
    view_of(even_width(n.multiple_of), even_width(c.multiple_of), even_width(spatial.multiple_of));

// The least multiple of `size` that is a whole number of vectors.
constexpr int64_t in_whole_vectors(int64_t size, int64_t width) {
    return size * (width / least(even_width(size), width));
}
