// The kernel that adds up an `Output`'s partial sums. With no slices, the sums are 0.

constexpr int adding_threads = 256;

template <int width>
__device__ void store_total(const Output &output, Array<Wide, width> sums, int product, int64_t row, int64_t column) {
    Spot down = output.row_spot(product, row), across = output.column_spot(product, column);
    Spot spot{down.offset + across.offset, across.exists && column < output.columns()};
    Wide shift = output.shift_of({});
    output.store<1, width>([&](int) { return sums; }, [&](int, int) { return shift; }, [&](int) { return spot; });
}

// The slices are dealt out to the block's rows of threads, whose sums are then added in order.
__global__ void __launch_bounds__(adding_threads, 4) add_slices(Output output) {
    __shared__ Run<Wide, partial_width> shares[adding_threads];
    uint64_t across = ceil_div(output.columns(), partial_width), at = uint64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    uint64_t line = at / across, rows = output.rows();
    int64_t row = line % rows, column = at % across * partial_width;
    Tile tile{0, 0, 0, 0, int(threadIdx.y), int(line / rows)};
    bool exists = tile.product < output.products();
    wait_for_earlier_kernels();
    let_later_kernels_start();

    Run<Wide, partial_width> sums{};
#pragma unroll 8
    for (; exists && tile.slice < output.slices(); tile.slice += blockDim.y)
        add_scaled(sums, Wide(1), Vector<wide, partial_width>::at(partial_at(output, tile, row, column)));
    shares[threadIdx.y * blockDim.x + threadIdx.x] = sums;
    __syncthreads();
    if (threadIdx.y > 0 || !exists)
        return;
#pragma unroll 4
    for (unsigned way = 1; way < blockDim.y; way++)
        add_scaled(sums, Wide(1), Vector<wide, partial_width>::round(shares[way * blockDim.x + threadIdx.x]));

    if (output.takes_vectors)
        return store_total<partial_width>(output, sums, tile.product, row, column);
#pragma unroll
    for (int i = 0; i < partial_width; i++)
        store_total<1>(output, {sums[i]}, tile.product, row, column + i);
}

// `lines` counts the rows of all products. `ways` is a power of two up to 64.
inline auto launch_add_slices(int64_t lines, int64_t length, int64_t ways) {
    auto across = adding_threads / ways;
    launch(add_slices, ceil_div(lines * ceil_div(length, partial_width), across), {across, ways}, dependent);
}
