// How rows of sums reach an op's output: through the epilogue, or as they are to their slice's partial sums. An output
// is a Destination that also has
//
//     rows(), columns(), products()
//     row_spot(product, row), column_spot(product, column)     the two parts of a result's offset
//     has_row_bias, bias_index(product, row or column)
//     takes_vectors                                            16 aligned bytes of columns are neighbours in memory
//     slices(), is_sliced()
//
// Partial sums are [slice, product, row, column], with the rows padded to whole chunks.

constexpr int64_t staging_pitch(int64_t columns) { return columns + 4; }

template <class Output>
__device__ auto partial_at(const Output &output, const Tile &tile, int64_t row, int64_t column) {
    int64_t line = (int64_t(tile.slice) * output.products() + tile.product) * output.rows() + row;
    return output.partial + line * round_up(output.columns(), 16 / sizeof(Wide)) + column;
}

// By `threads` neighbours: brings what the epilogue reads of a tile into L2, from its column `first` on.
template <int rows, int columns, int threads, class Output>
__device__ void prefetch_addend(const Output &output, const Tile &tile, int first) {
    constexpr int line = 128 / size_of(out_dtype);
    if (output.is_sliced() || !output.has_addend())
        return;
#pragma unroll 1
    for (int i = threadIdx.x % threads; i < rows * (columns / line); i += threads) {
        int64_t r = tile.row + i % rows, c = tile.column + first + i / rows * line;
        auto row = output.row_spot(tile.product, r), column = output.column_spot(tile.product, c);
        if (r < output.rows() && c < output.columns() && row.exists && column.exists)
            prefetch((output.residual ? output.residual : output.output) + row.offset + column.offset);
    }
}

// By a warp.
template <int rows, int columns, int width, bool to_partial, class Output>
__device__ void store_runs(const Output &output, const Wide *staging, const Tile &tile) {
    constexpr int across = least(columns / width, warp_size), down = warp_size / across;
    constexpr int count = to_partial ? 1 : clamp(rows / down, 1, 4), pitch = staging_pitch(columns);
    int lane = threadIdx.x % warp_size, height = clamp(output.rows() - tile.row, 0, rows);
    auto shift_of = [&](int64_t line, bool wanted) {
        return output.shift_of(output.bias_at(output.bias_index(tile.product, line), wanted));
    };
#pragma unroll 1
    for (int c = lane % across * width; c < columns && tile.column + c < output.columns(); c += across * width) {
        auto column = output.column_spot(tile.product, tile.column + c);
        Wide shifts[Output::has_row_bias ? count : width];
#pragma unroll
        for (int j = 0; j < (Output::has_row_bias ? 0 : width); j++)
            shifts[j] = shift_of(tile.column + c + j, true);
#pragma unroll 1
        for (int r = lane / across; r < height; r += count * down) {
            auto sums_of = [=](int i) { return run_at<Wide, width>(staging + (r + i * down) * pitch + c); };
            if constexpr (to_partial) {
                Vector<wide, width>::round(sums_of(0)).store(partial_at(output, tile, tile.row + r, tile.column + c));
            } else {
#pragma unroll
                for (int i = 0; i < (Output::has_row_bias ? count : 0); i++)
                    shifts[i] = shift_of(tile.row + r + i * down, r + i * down < height);
                auto spot_of = [&](int i) {
                    auto spot = output.row_spot(tile.product, tile.row + r + i * down);
                    spot.offset += column.offset;
                    spot.exists &= column.exists && i * down < height - r;
                    return spot;
                };
                output.template store<count, width>(
                    sums_of, [&](int i, int j) { return shifts[Output::has_row_bias ? i : j]; }, spot_of);
            }
        }
    }
}

template <int rows, int columns, class Output>
__device__ void store_piece(const Output &output, const Wide *staging, const Tile &tile) {
    if (output.is_sliced())
        store_runs<rows, columns, 16 / size_of(wide), true>(output, staging, tile);
    else if (output.takes_vectors)
        store_runs<rows, columns, 16 / size_of(out_dtype), false>(output, staging, tile);
    else
        store_runs<rows, columns, 1, false>(output, staging, tile);
}
