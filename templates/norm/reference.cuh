// What the norms' references share: f64, one block for each channel, and no thought for speed.

#include "epilogue/reference.cuh"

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

// The sets of elements that statistics are taken over: one for each instance and channel.
struct Planes {
    Samples n;
    Channels c;
    Elements spatial;

    constexpr int64_t instances() const { return scope == over_spatial ? int64_t(n) : 1; }
    constexpr int64_t channels() const { return scope == over_n ? c * spatial : int64_t(c); }
    constexpr int64_t size() const {
        return scope == over_spatial ? int64_t(spatial) : scope == over_n ? int64_t(n) : n * spatial;
    }

    // Of a plane's element `i` in the data.
    __device__ int64_t index(int64_t instance, int64_t channel, int64_t i) const {
        if (scope == over_n)
            return i * channels() + channel;
        int64_t sample = scope == over_spatial ? instance : i / spatial, at = scope == over_spatial ? i : i % spatial;
        return layout == nchw ? (sample * c + channel) * spatial + at : (sample * spatial + at) * c + channel;
    }

    // The average of term(index) over a plane, in all threads of the block. That of an empty plane is 0.
    template <class Term>
    __device__ double average(int64_t instance, int64_t channel, Term term) const {
        double sum = 0;
        for (int64_t i = threadIdx.x; i < size(); i += blockDim.x)
            sum += term(index(instance, channel, i));
        return block_sum(sum) / double(greatest(size(), 1));
    }
};

struct Statistics {
    double mean, magnitude, variance; // the magnitude is the mean of |x|

    __device__ Statistics(const Planes &planes, int64_t instance, int64_t channel, const Element<dtype> *x) {
        mean = planes.average(instance, channel, [&](int64_t at) { return double(x[at]); });
        magnitude = planes.average(instance, channel, [&](int64_t at) { return fabs(double(x[at])); });
        variance = planes.average(instance, channel,
                                  [&](int64_t at) { return (double(x[at]) - mean) * (double(x[at]) - mean); });
    }
};

inline auto blocks() { return least(scope == over_n ? c * spatial : int64_t(c), 1 << 20); }
inline auto block_size() {
    return clamp(bit_ceil((scope == over_spatial ? 1 : int64_t(n)) * (scope == over_n ? 1 : int64_t(spatial)) / 4), 1,
                 threads);
}
