// What a variant knows of a size when it is compiled.
struct Extent {
    bool fixed;
    int64_t min, planned, multiple_of;
};

// A range is planned for its largest sizes, whatever is typical: smaller tiles come along for the others.
template <class Dimension>
constexpr Extent extent_of(const Dimension &) {
    int64_t largest = Dimension::max == unbounded ? greatest(Dimension::typical, 4096) : Dimension::max;
    return {Dimension::fixed, Dimension::min, Dimension::fixed ? largest : least(largest, 1 << 16),
            Dimension::multiple_of};
}

constexpr Extent m_extent = extent_of(m), k_extent = extent_of(k), n_extent = extent_of(n);
constexpr Extent x_stride_extent = ld_x.max == 0 ? k_extent : extent_of(ld_x);
constexpr Extent y_stride_extent = ld_y.max == 0 ? n_extent : extent_of(ld_y);
constexpr Extent weight_stride_extent = weight_layout == kn ? n_extent : k_extent;

// A pass as a product: its sizes at lookup, with the strides in elements. A recipe copies them into variables of the
// same names, to which the kernels' parameters are bound.
struct Product {
    int64_t rows, columns, depth, left_stride, right_stride, output_stride;
};

// The same when it is compiled.
struct Outline {
    Extent rows, columns, depth, left_stride, right_stride, output_stride;
};
