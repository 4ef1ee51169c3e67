// The order of wgrad's tiles. Those of one slice are neighbours, so that they share its pixels in L2.

#include "weight_sums.cuh"

template <int rows, int columns, bool /* in_turn */>
struct Tiles {
    static constexpr bool may_be_empty = false;
    const Output &output;
    int slice_depth;

    __device__ unsigned count() const {
        return tiles_of(product_of(output.key.layer(), tap_multiple), rows, columns) * output.slices();
    }

    __device__ Tile at(unsigned index) const {
        Product product = product_of(output.key.layer(), tap_multiple);
        unsigned column = take_digit(index, ceil_div(product.columns, columns)) * columns;
        unsigned row = take_digit(index, ceil_div(product.rows, rows)) * rows, group = take_digit(index, product.count);
        int start = index * slice_depth;
        return {row, column, start, min(slice_depth, int(product.depth) - start), int(index), int(group)};
    }
};
