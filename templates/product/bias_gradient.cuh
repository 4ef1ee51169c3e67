// dbias: the sums of dy[rows, channels, plane] for each channel. A channel's terms are cut into bands, and those of a
// band are dealt out to a block's threads.

constexpr int band_warps = 8;

// A lane has a channel. Returns the total in the first warp.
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

struct Bands {
    const Value *dy;
    int64_t terms, channels, dy_stride, band_terms;
    Wide *band_sums;
};

// For planes of one element.
__global__ void add_bands(Bands bands) {
    int64_t channel = int64_t(blockIdx.x) * warp_size + threadIdx.x, row = blockIdx.y * bands.band_terms;
    Wide sum = add_rows(bands.dy + row * bands.dy_stride + channel, bands.dy_stride,
                        channel < bands.channels ? least(bands.band_terms, bands.terms - row) : 0);
    if (threadIdx.y == 0 && channel < bands.channels)
        bands.band_sums[blockIdx.y * bands.channels + channel] = sum;
}

// For larger ones. A warp has a channel.
__global__ void add_plane_bands(Bands bands, int64_t plane) {
    int64_t channel = int64_t(blockIdx.x) * band_warps + threadIdx.y, first = blockIdx.y * bands.band_terms;
    int64_t row = (first + threadIdx.x) / plane, at = (first + threadIdx.x) % plane;
    int64_t count = least(bands.band_terms, bands.terms - first), rows_on = warp_size / plane, on = warp_size % plane;
    if (channel >= bands.channels)
        return;
    Wide sum = 0;
#pragma unroll 8
    for (int64_t term = threadIdx.x; term < count; term += warp_size) {
        sum += Wide(bands.dy[row * bands.dy_stride + channel * plane + at]);
        bool wraps = at + on >= plane;
        row += rows_on + wraps, at += wraps ? on - plane : on;
    }
    for (int mask = 1; mask < warp_size; mask *= 2)
        sum += shuffle_xor(sum, mask);
    if (threadIdx.x == 0)
        bands.band_sums[blockIdx.y * bands.channels + channel] = sum;
}

__global__ void finish_dbias(int64_t channels, int64_t bands, const Wide *band_sums, Element<param_dtype> *dbias,
                             Wide param_alpha, Wide param_beta) {
    int64_t channel = int64_t(blockIdx.x) * warp_size + threadIdx.x;
    Wide sum = param_alpha * add_rows(band_sums + channel, channels, channel < channels ? bands : 0);
    if (threadIdx.y == 0 && channel < channels)
        dbias[channel] = Element<param_dtype>(param_beta == 0 ? sum : fma(param_beta, Wide(dbias[channel]), sum));
}

// No thread's chain is so long that an f32 sum's error would pass 1e-5.
inline auto launch_dbias(int64_t rows, int64_t channels, int64_t dy_stride, int64_t plane) {
    auto terms = rows * plane, most_bands = clamp(terms >> 16, 256, 65535);
    auto band_terms = greatest(ceil_div(terms, most_bands), plane == 1 ? 256 : 1024);
    auto bands = ceil_div(terms, band_terms);
    Workspace band_sums{wide, {bands, channels}};
    if (given(dbias)) {
        if (plane == 1)
            launch(add_bands, {ceil_div(channels, warp_size), bands}, {warp_size, band_warps});
        else
            launch(add_plane_bands, {ceil_div(channels, band_warps), bands}, {warp_size, band_warps});
        launch(finish_dbias, ceil_div(channels, warp_size), {warp_size, band_warps});
    }
}
