// The forward pass over one slab, written against share.cuh.

#include "tally.cuh"

constexpr int inputs = 1; // the tensors that stay on the chip between the statistics and the output

// Takes a channel's means and unbiased variances, summed over n, into the running statistics.
struct PerChannel {
    Element<stat_dtype> *running_mean, *running_var;
    Wide momentum;

    __device__ bool wanted() const { return running_mean || running_var; }

    __device__ void store(int64_t channel, Wide means, Wide variances, int64_t samples) const {
        auto update = [&](Element<stat_dtype> *running, Wide sum) {
            if (running)
                running[channel] =
                    fma(momentum, sum * reciprocal(Wide(samples)), (1 - momentum) * Wide(running[channel]));
        };
        update(running_mean, means);
        update(running_var, variances);
    }
};

inline auto per_channel_wanted() { return n > 0 && (given(running_mean) || given(running_var)); }

#include "over_batch.cuh"

inline auto tensors_aligned(int64_t bytes) {
    return aligned(x, bytes) && aligned(y, bytes) && aligned(residual, bytes);
}

struct Pass {
    const Value *x, *residual;
    Value *y;
    const Parameter *scale, *bias;
    Wide *save_mean, *save_inv_std;
    Wide eps, alpha, beta, slope;
    OverBatch over_batch;

    __device__ Array<const Value *, inputs> sources() const { return {x}; }

    template <class Share>
    __device__ void run(Share &share) const {
        constexpr int planes = Share::planes;
        Wide gain = 1, shift = 0;
        auto read_parameters = [&] {
            if (share.owner && scale)
                gain = scale[share.channel];
            if (share.owner && bias)
                shift = bias[share.channel];
        };

        Tally<planes> tally{};
        share.gather(read_parameters, [&](const auto &item) { Moments::add(tally, item[0].widen()); });
        if (residual)
            share.expect(residual);
        Tally<1> total = share.template reduce<Moments>(tally);

        Wide mean = total.first[0], variance = Moments::variance(total, share.spatial), inv_std = rsqrt(variance + eps);
        struct Line {
            Wide mean, gain, shift; // the mean is not folded into the shift: a constant plane must give exactly `bias`
        };
        auto lines = share.broadcast(Line{mean, alpha * gain * inv_std, alpha * shift});

        if (share.speaker) {
            if (save_mean)
                save_mean[share.plane] = mean;
            if (save_inv_std)
                save_inv_std[share.plane] = inv_std;
            Wide unbiased = variance * (Wide(share.spatial) * reciprocal(Wide(greatest(share.spatial - 1, 1))));
            over_batch.add(share.plane, share.channel, mean, unbiased);
        }

        auto normalise = [&](const auto &item) {
            auto values = item[0].widen();
#pragma unroll
            for (int i = 0; i < values.size; i++) {
                const Line &line = lines[i % planes];
                values[i] = fma(values[i] - line.mean, line.gain, line.shift);
            }
            return values;
        };
        auto add_others = [&](auto &values, int64_t offset) {
            if (beta != 0)
                add_scaled<dtype>(values, beta, y + offset);
            if (residual)
                add_scaled<dtype>(values, Wide(1), residual + offset);
        };
        auto activated = [&](auto values) {
#pragma unroll
            for (Wide &value : values.at)
                value = activate<act>(value, slope);
            return values;
        };
        share.scatter(y, normalise, beta != 0 || residual, add_others, activated);
    }
};
