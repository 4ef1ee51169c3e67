// Where the products of fwd and dgrad go, and the order of their tiles. Included after `tap_multiple`, to which a tap's
// channels are padded.

// Which of a pass's products this is.
struct Share {
    unsigned group, place_down, place_across;

    __device__ Share(Layer layer, unsigned product) : group(product) {
        place_across = take_digit(group, phases_of(layer.across));
        place_down = take_digit(group, phases_of(layer.down));
    }
};

constexpr bool has_phases(Layer layer) { return cell_size_of(layer.down) * cell_size_of(layer.across) > 1; }

struct Output : Destination {
    Key key;
    bool takes_vectors;

    static constexpr bool has_row_bias = !pixels_are_rows;

    __device__ int64_t rows() const { return product_of(key.layer(), tap_multiple).rows; }
    __device__ int64_t columns() const { return product_of(key.layer(), tap_multiple).columns; }
    __device__ int products() const { return product_of(key.layer(), tap_multiple).count; }
    __device__ int slices() const { return 1; }
    __device__ bool is_sliced() const { return false; }
    __device__ bool takes_boxes() const {
        return takes_vectors && !(beta != 0 && residual) && !has_phases(key.layer());
    }
    __device__ Reuse reuse() const {
        return key.n * volume_of(target_of(key.layer())) > target.l2_bytes / size_of(out_dtype) ? Reuse::never
                                                                                                : Reuse::likely;
    }

    __device__ int64_t bias_index(int product, int64_t out) const {
        return Share(key.layer(), product).group * outs_of(key.layer()) + out;
    }
    __device__ Spot row_spot(int product, int64_t row) const {
        return pixels_are_rows ? cell_spot(product, row) : channel_spot(product, row);
    }
    __device__ Spot column_spot(int product, int64_t column) const {
        return pixels_are_rows ? channel_spot(product, column) : cell_spot(product, column);
    }

    __device__ Spot channel_spot(int product, int64_t out) const {
        return {bias_index(product, out) * channel_stride_of(target_of(key.layer())), true};
    }

    __device__ Spot cell_spot(int product, unsigned cell) const {
        Layer layer = key.layer();
        Image image = target_of(layer);
        if (!has_phases(layer)) {
            unsigned pixel = layout == nhwc ? cell : take_digit(cell, plane_of(image));
            return {offset_in(image, layout == nhwc ? 0 : cell, 0, 0, pixel), true};
        }
        Share share(layer, product);
        unsigned column = take_digit(cell, cells_of(layer.across)) * cell_size_of(layer.across) + share.place_across;
        unsigned row = take_digit(cell, cells_of(layer.down)) * cell_size_of(layer.down) + share.place_down;
        return {offset_in(image, cell, 0, row, column), row < image.height && column < image.width};
    }
};

inline auto output_takes_vectors(Layer layer, const Out &output, const Tensor &added) {
    auto run = layout == nhwc ? outs_of(layer) : has_phases(layer) ? 1 : plane_of(target_of(layer));
    return run % output_width == 0 && aligned(output, 16) && aligned(added, 16);
}

// Tiles with the same pixels are neighbours, so that they share the source in L2 and fill the target's sectors
// together. But blocks that take their tiles `in_turn` need the phases apart, or some would get only the deep ones.
template <int rows, int columns, bool in_turn>
struct Tiles {
    static constexpr bool may_be_empty = is_dgrad && (stride_h.max > 1 || stride_w.max > 1);
    static constexpr int tile_cells = pixels_are_rows ? rows : columns, tile_outs = pixels_are_rows ? columns : rows;
    const Output &output;

    __device__ unsigned count() const { return tiles_of(product_of(output.key.layer(), tap_multiple), rows, columns); }

    __device__ Tile at(unsigned index) const {
        Layer layer = output.key.layer();
        unsigned out = take_digit(index, ceil_div(outs_of(layer), tile_outs)) * tile_outs;
        unsigned first = take_digit(index, in_turn ? ceil_div(cells_of(layer), tile_cells) : output.products());
        unsigned cell = (in_turn ? first : index) * tile_cells, product = in_turn ? index : first;
        Share share(layer, product);
        int taps = phase_of(layer.down, share.place_down).taps * phase_of(layer.across, share.place_across).taps;
        return {pixels_are_rows ? cell : out,
                pixels_are_rows ? out : cell,
                0,
                unfolded_size(taps, ins_of(layer), tap_multiple),
                0,
                int(product)};
    }
};
