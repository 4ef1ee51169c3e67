// A product's sizes as kernels take them, and the order of its tiles.

constexpr bool is_known = outline.rows.fixed && outline.columns.fixed && outline.depth.fixed;
constexpr bool is_open = !outline.rows.fixed || !outline.columns.fixed || (may_slice && !outline.depth.fixed);
constexpr int64_t planned_slice_depth =
    slice_depth_of(outline.rows.planned, outline.columns.planned, outline.depth.planned);
constexpr int64_t planned_slices = ceil_div(outline.depth.planned, planned_slice_depth);

struct Sizes {
    Known<outline.rows.fixed, outline.rows.planned> rows;
    Known<outline.columns.fixed, outline.columns.planned> columns;
    Known<outline.depth.fixed, outline.depth.planned> depth;
    Known<is_known, planned_slice_depth> slice_depth;
    Known<is_known || !may_slice, planned_slices> slices;
};

// Tiles that run at the same time should share their operands in L2. So their order goes down a band of 2,048 rows,
// then to the next column, and in the next band back again.
template <int rows, int columns>
struct Tiles {
    static constexpr bool may_be_empty = false;
    const Sizes &sizes;

    __device__ unsigned down() const { return uint64_t(sizes.rows + rows - 1) / rows; }
    __device__ unsigned across() const { return uint64_t(sizes.columns + columns - 1) / columns; }
    __device__ unsigned count() const { return down() * across() * unsigned(sizes.slices); }

    __device__ Tile at(unsigned index) const {
        unsigned slice = may_slice ? index / (down() * across()) : 0;
        index -= slice * down() * across();
        unsigned full = min(unsigned(2048 / rows), down()), band = index / (full * across());
        index -= band * full * across();
        unsigned height = min(full, down() - band * full), column = index / height;

        int64_t start = slice * sizes.slice_depth;
        return {int64_t(band * full + index % height) * rows,
                int64_t(band % 2 ? across() - 1 - column : column) * columns,
                start,
                may_slice ? least(sizes.slice_depth, sizes.depth - start) : int64_t(sizes.depth),
                int(slice),
                0};
    }
};
