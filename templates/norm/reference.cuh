// What the norms' references share: f64, one block for each channel, and no thought for speed.

constexpr int threads = 512;

__device__ inline double block_sum(double term) {
    __shared__ double sums[threads];
    __syncthreads();
    sums[threadIdx.x] = term;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    return sums[0];
}

struct Planes {
    Samples n;
    Channels c;
    Elements spatial;

    __device__ int64_t index(int64_t sample, int64_t channel, int64_t i) const {
        return layout == nchw ? (sample * c + channel) * spatial + i : (sample * spatial + i) * c + channel;
    }

    // The average of term(index) over a plane, in all threads of the block.
    template <class Term>
    __device__ double average(int64_t sample, int64_t channel, Term term) const {
        double sum = 0;
        for (int64_t i = threadIdx.x; i < spatial; i += blockDim.x)
            sum += term(index(sample, channel, i));
        return block_sum(sum) / double(spatial);
    }
};

struct Statistics {
    double mean, magnitude, variance; // the magnitude is the mean of |x|

    __device__ Statistics(const Planes &planes, int64_t sample, int64_t channel, const Element<dtype> *x) {
        mean = planes.average(sample, channel, [&](int64_t at) { return double(x[at]); });
        magnitude = planes.average(sample, channel, [&](int64_t at) { return fabs(double(x[at])); });
        variance = planes.average(sample, channel,
                                  [&](int64_t at) { return (double(x[at]) - mean) * (double(x[at]) - mean); });
    }
};

// out = alpha * result + beta * out
__device__ inline void blend(Exact &out, double alpha, Exact result, double beta) {
    double old = beta == 0 ? 0 : beta * out.value;
    out = {alpha * result.value + old, fabs(alpha) * result.terms + fabs(old)};
}

inline auto blocks() { return least(c, 1 << 20); }
inline auto block_size() { return clamp(bit_ceil(spatial / 4), 1, threads); }
