// A product's output as a matrix with a row stride.

#include "product/destination.cuh"

inline auto rows_take_vectors(Product sizes) {
    return sizes.columns % output_width == 0 && sizes.output_stride % output_width == 0;
}

struct Output : Destination {
    Sizes sizes;
    Known<outline.output_stride.fixed, outline.output_stride.planned> output_stride;
    bool takes_vectors;

    static constexpr bool has_row_bias = false;

    __device__ int64_t rows() const { return sizes.rows; }
    __device__ int64_t columns() const { return sizes.columns; }
    __device__ int products() const { return 1; }
    __device__ int slices() const { return sizes.slices; }
    __device__ bool is_sliced() const { return may_slice && sizes.slices != 1; }

    __device__ Spot row_spot(int /* product */, int64_t row) const { return {row * output_stride, true}; }
    __device__ Spot column_spot(int /* product */, int64_t column) const { return {column, true}; }
    __device__ int64_t bias_index(int /* product */, int64_t column) const { return column; }

    // The copy engine can serve an aligned output with at most one addend: the residual, or the old output.
    __device__ bool takes_boxes() const { return takes_vectors && !(beta != 0 && residual) && !is_sliced(); }

    // An output that L2 cannot hold should not push the operands out of it.
    __device__ Reuse reuse() const {
        constexpr int64_t most = target.l2_bytes / size_of(out_dtype);
        return sizes.rows * sizes.columns > most ? Reuse::never : Reuse::likely;
    }
};
