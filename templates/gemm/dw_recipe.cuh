// All of gemm_dw around its product: adding up the slices, and dbias. Included after a template's `launch_product`.

#include "product/bias_gradient.cuh"
#include "product/slices.cuh"

inline auto launch_dweight(const Out &output) {
    auto sizes = product();
    auto rows = sizes.rows, columns = sizes.columns, depth = sizes.depth, output_stride = sizes.output_stride;
    auto slice_depth = slice_depth_of(rows, columns, depth), slices = ceil_div(depth, slice_depth);
    auto takes_vectors = rows_take_vectors(sizes) && aligned(output, 16);
    Workspace partial{wide, {slices > 1 ? slices : 0, rows, round_up(columns, partial_width)}};
    launch_product(weight_layout == kn ? x : dy, weight_layout == kn ? dy : x, output, output);
    if (slices != 1)
        launch_add_slices(rows, columns, 1);
}

auto recipe() {
    launch_dweight(dweight);
    launch_dbias(m, n, y_stride(), 1);
}
