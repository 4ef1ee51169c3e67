// All of gemm_dw around its product: adding up the slices, and dbias. Included after a template's `launch_product`.

constexpr int adding_threads = 256;

// With no slices, the sums are 0.
__global__ void __launch_bounds__(adding_threads) add_slices(Output output) {
    int64_t across = ceil_div(output.sizes.columns, partial_width),
            at = int64_t(blockIdx.x) * adding_threads + threadIdx.x;
    int64_t row = at / across, column = at % across * partial_width;
    wait_for_earlier_kernels();
    if (row >= output.sizes.rows)
        return;

    Array<Wide, partial_width> sums{};
#pragma unroll 4
    for (int slice = 0; slice < output.sizes.slices; slice++)
        add_scaled(sums, Wide(1), Vector<wide, partial_width>::at(output.partial_at(slice, row, column)));
    if (output.takes_vectors)
        return output.store(sums, row, column);
#pragma unroll
    for (int i = 0; i < partial_width; i++)
        if (column + i < output.sizes.columns)
            output.store(Array<Wide, 1>{sums[i]}, row, column + i);
}

// ---- dbias: the rows of dy are cut into bands, and those of a band are dealt out to a block's warps ----

constexpr int band_warps = 8;

// Returns the total in the first warp. A lane has a column.
template <class T>
__device__ Wide add_rows(const T *column, int64_t stride, int64_t rows) {
    __shared__ Wide sums[band_warps][warp_size];
    Wide sum = 0;
#pragma unroll 8
    for (int64_t row = threadIdx.y; row < rows; row += band_warps)
        sum += Wide(column[row * stride]);
    sums[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    for (int warp = 1; warp < band_warps; warp++)
        sum += sums[warp][threadIdx.x];
    return sum;
}

__global__ void add_bands(Size<m> m, Size<n> n, const Value *dy, int64_t dy_stride, int64_t band_rows,
                          Wide *band_sums) {
    int64_t column = int64_t(blockIdx.x) * warp_size + threadIdx.x, row = blockIdx.y * band_rows;
    Wide sum = add_rows(dy + row * dy_stride + column, dy_stride, column < n ? least(band_rows, m - row) : 0);
    if (threadIdx.y == 0 && column < n)
        band_sums[blockIdx.y * n + column] = sum;
}

__global__ void finish_dbias(Size<n> n, int64_t bands, const Wide *band_sums, Element<param_dtype> *dbias,
                             Wide param_alpha, Wide param_beta) {
    int64_t column = int64_t(blockIdx.x) * warp_size + threadIdx.x;
    Wide sum = param_alpha * add_rows(band_sums + column, n, column < n ? bands : 0);
    if (threadIdx.y == 0 && column < n)
        dbias[column] = Element<param_dtype>(param_beta == 0 ? sum : fma(param_beta, Wide(dbias[column]), sum));
}

inline auto launch_dbias() {
    auto dy_stride = y_stride(), band_rows = greatest(ceil_div(m, 256), 256), bands = ceil_div(m, band_rows);
    Workspace band_sums{wide, {bands, n}};
    if (given(dbias)) {
        launch(add_bands, {ceil_div(n, warp_size), bands}, {warp_size, band_warps});
        launch(finish_dbias, ceil_div(n, warp_size), {warp_size, band_warps});
    }
}

inline auto launch_dweight(const Out &output) {
    auto sizes = product();
    auto rows = sizes.rows, columns = sizes.columns, depth = sizes.depth, output_stride = sizes.output_stride;
    auto slice_depth = slice_depth_of(rows, columns, depth), slices = ceil_div(depth, slice_depth);
    auto takes_vectors = rows_take_vectors(sizes) && aligned(output, 16);
    Workspace partial{wide, {slices > 1 ? slices : 0, rows, round_up(columns, partial_width)}};
    launch_product(weight_layout == kn ? x : dy, weight_layout == kn ? dy : x, output, output);
    if (slices != 1)
        launch(add_slices, ceil_div(rows * ceil_div(columns, partial_width), adding_threads), adding_threads,
               dependent);
}

auto recipe() {
    launch_dweight(dweight);
    launch_dbias();
}
