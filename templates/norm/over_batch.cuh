// Sums two numbers from each plane over the instances, for the pass's PerChannel. A single instance needs no sum;
// otherwise the planes leave their numbers in the workspace, and a second, small kernel adds them in a fixed order.

constexpr bool is_single(int64_t samples) { return scope != over_spatial || samples == 1; }

struct OverBatch {
    PerChannel per_channel;
    Terms *per_plane;
    Samples n;

    __device__ void add(int64_t plane, int64_t channel, const Terms &terms) const {
        if (!per_channel.wanted())
            return;
        if (is_single(n))
            per_channel.store(channel, terms, 1);
        else
            per_plane[plane] = terms;
    }
};

constexpr int sum_columns = least(bit_ceil(c.typical), n.typical > 256 ? 8 : 32);
constexpr int sum_rows = clamp(bit_ceil(n.fixed ? n.typical / 4 : 32), 1, 1024 / sum_columns);

__global__ void __launch_bounds__(sum_columns *sum_rows) sum_over_batch(OverBatch batch, Channels c) {
    if (one_instance)
        return;                                     // never launched, so do not spend time compiling it
    __shared__ double2 sums[sum_rows][sum_columns]; // in double, since a thread may add millions of terms
    int64_t channel = int64_t(blockIdx.x) * sum_columns + threadIdx.x;
    let_later_kernels_start();
    wait_for_earlier_kernels();

    double2 sum{};
    if (channel < c) {
#pragma unroll 4
        for (int64_t sample = threadIdx.y; sample < batch.n; sample += sum_rows) {
            Terms terms = batch.per_plane[sample * c + channel];
            sum = {sum.x + terms.first, sum.y + terms.second};
        }
    }
#pragma unroll 1
    for (int half = sum_rows / 2; half > 0; half /= 2) {
        if (threadIdx.y >= half && threadIdx.y < 2 * half)
            sums[threadIdx.y][threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.y < half) {
            double2 other = sums[threadIdx.y + half][threadIdx.x];
            sum = {sum.x + other.x, sum.y + other.y};
        }
    }
    if (threadIdx.y == 0 && channel < c)
        batch.per_channel.store(channel, {Wide(sum.x), Wide(sum.y)}, batch.n);
}

// For a recipe: the size of its workspace `per_plane`, and its last step.
inline auto per_plane_terms() { return is_single(n) ? 0 : n * c * 2; }

inline auto finish_over_batch() {
    if (!is_single(n) && per_channel_wanted())
        launch(sum_over_batch, ceil_div(c, sum_columns), {sum_columns, sum_rows}, dependent);
}
