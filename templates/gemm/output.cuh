// Where a product's sums go: through the epilogue to the output, or as they are to their slice's partial sums.

namespace stored {
constexpr Type dtype = out_dtype;
using Value = Element<dtype>;
#include "epilogue/store.cuh"
}
#include "epilogue/entry.cuh"

constexpr int output_width = 16 / size_of(out_dtype), partial_width = 16 / size_of(wide);

inline auto rows_take_vectors(Product sizes) {
    return sizes.columns % output_width == 0 && sizes.output_stride % output_width == 0;
}

struct Output : Extras {
    Sizes sizes;
    Element<out_dtype> *output;
    Known<outline.output_stride.fixed, outline.output_stride.planned> output_stride;
    Wide alpha, beta;
    bool takes_vectors;

    using Bias = Entry<param_dtype>;

    __device__ bool is_sliced() const { return may_slice && sizes.slices != 1; }

    // The copy engine can serve an aligned output with at most one addend: the residual, or the old output.
    __device__ bool takes_boxes() const { return takes_vectors && !(beta != 0 && residual) && !is_sliced(); }
    __device__ bool has_addend() const { return beta != 0 || residual; }

    // An output that L2 cannot hold should not push the operands out of it.
    __device__ Reuse reuse() const {
        constexpr int64_t most = target.l2_bytes / size_of(out_dtype);
        return sizes.rows * sizes.columns > most ? Reuse::never : Reuse::likely;
    }

    __device__ Bias bias_of(int64_t column) const {
        Bias entry;
        entry.load(bias, column, column < sizes.columns);
        return entry;
    }

    // What is added to alpha * sum. Without a bias, -0 keeps a sum's bits. On the tensor cores the sign of a zero may
    // depend on how far the depth was padded, and +0 hides it.
    __device__ Wide shift_of(const Bias &entry) const {
        if (on_tensor_cores)
            return bias ? alpha * entry.value() + Wide(0) : Wide(0);
        return bias ? alpha * entry.value() : -Wide(0);
    }

    template <bool adds>
    __device__ Wide result(Wide sum, Wide shift, Wide addend) const {
        Wide value = fma(alpha, sum, shift);
        return activate<act>(adds ? fma(residual ? Wide(1) : beta, addend, value) : value, slope);
    }

    template <int width>
    __device__ Array<Wide, width> shifts_of(int64_t column) const {
        Array<Wide, width> shifts;
#pragma unroll
        for (int i = 0; i < width; i++)
            shifts[i] = shift_of(bias_of(column + i));
        return shifts;
    }

    // `count` runs of sums, `step` rows apart, as far as `height` rows reach. All their loads start before the
    // first is awaited.
    template <int count, int width, class SumsOf>
    __device__ void store(SumsOf sums_of, const Array<Wide, width> &shifts, int64_t row, int64_t column, int step,
                          int height) const {
        Vector<out_dtype, width> old[count]{}, added[count]{};
        auto offset = [=](int i) { return (row + i * step) * output_stride + column; };
#pragma unroll
        for (int i = 0; i < count; i++) {
            old[i].load(output + offset(i), i * step < height && beta != 0);
            added[i].load(residual + offset(i), i * step < height && residual);
        }
#pragma unroll
        for (int i = 0; i < count; i++) {
            Array<Wide, width> values = sums_of(i);
#pragma unroll
            for (int j = 0; j < width; j++)
                values[j] = fma(alpha, values[j], shifts[j]);
            if (beta != 0)
                add_scaled(values, beta, old[i]);
            if (residual)
                add_scaled(values, Wide(1), added[i]);
            stored::Epilogue<act, Reuse::likely>{output, residual, beta, slope}.store_activated(values, offset(i),
                                                                                                i * step < height);
        }
    }

    template <int width>
    __device__ void store(const Array<Wide, width> &sums, int64_t row, int64_t column) const {
        store<1>([&](int) { return sums; }, shifts_of<width>(column), row, column, 1, 1);
    }

    __device__ Wide *partial_at(int64_t slice, int64_t row, int64_t column) const {
        return partial + (slice * sizes.rows + row) * round_up(sizes.columns, partial_width) + column;
    }

    // By `threads` neighbours: brings what the epilogue reads of a tile into L2.
    template <int rows, int columns, int threads>
    __device__ void prefetch(int64_t row, int64_t column) const {
        constexpr int line = 8 * output_width;
        if (is_sliced() || !has_addend())
            return;
#pragma unroll 1
        for (int i = threadIdx.x % threads; i < rows * (columns / line); i += threads) {
            int64_t r = row + i % rows, c = column + i / rows * line;
            if (r < sizes.rows && c < sizes.columns)
                kiln::prefetch((residual ? residual : output) + r * output_stride + c);
        }
    }

    // By a warp.
    template <int rows, int columns>
    __device__ void store_piece(const Wide *staging, const Tile &tile) const {
        if (is_sliced())
            store_runs<rows, columns, partial_width, true>(staging, tile);
        else if (takes_vectors)
            store_runs<rows, columns, output_width, false>(staging, tile);
        else
            store_runs<rows, columns, 1, false>(staging, tile);
    }

    template <int rows, int columns, int width, bool to_partial>
    __device__ void store_runs(const Wide *staging, const Tile &tile) const {
        constexpr int across = least(columns / width, warp_size), down = warp_size / across;
        constexpr int count = to_partial ? 1 : clamp(rows / down, 1, 4), pitch = staging_pitch(columns);
        int lane = threadIdx.x % warp_size, height = clamp(sizes.rows - tile.row, 0, rows);
#pragma unroll 1
        for (int c = lane % across * width; c < columns && tile.column + c < sizes.columns; c += across * width) {
            auto shifts = shifts_of<width>(tile.column + c);
#pragma unroll 1
            for (int r = lane / across; r < height; r += count * down) {
                auto sums_of = [=](int i) { return run_at<Wide, width>(staging + (r + i * down) * pitch + c); };
                if constexpr (to_partial)
                    Vector<wide, width>::round(sums_of(0)).store(partial_at(tile.slice, tile.row + r, tile.column + c));
                else
                    store<count>(sums_of, shifts, tile.row + r, tile.column + c, down, height - r);
            }
        }
    }
};
