// The forward pass over one slab, written against share.cuh.

#include "view.cuh"

#include "epilogue/entry.cuh"
#include "output.cuh"
#include "tally.cuh"

constexpr int inputs = 1; // the tensors that stay on the chip between the statistics and the output

// Takes a channel's means and unbiased variances, summed over the instances, into the running statistics.
struct PerChannel {
    Element<stat_dtype> *running_mean, *running_var;
    Wide momentum;

    __device__ bool wanted() const { return running_mean || running_var; }

    struct Old {
        Entry<stat_dtype> mean, variance;
    };

    __device__ void load(Old &old, int64_t channel, bool wanted) const {
        old.mean.load(running_mean, channel, wanted);
        old.variance.load(running_var, channel, wanted);
    }

    __device__ void store(int64_t channel, const Terms &sums, int64_t instances) const {
        Old old;
        load(old, channel, true);
        store(channel, sums, instances, old);
    }

    __device__ void store(int64_t channel, const Terms &sums, int64_t instances, const Old &old) const {
        auto update = [&](Element<stat_dtype> *running, Wide old, Wide sum) {
            if (running)
                running[channel] = fma(momentum, sum * reciprocal(Wide(instances)), (1 - momentum) * old);
        };
        update(running_mean, old.mean.value(), sums.first);
        update(running_var, old.variance.value(), sums.second);
    }
};

inline auto per_channel_wanted() { return n > 0 && (given(running_mean) || given(running_var)); }

#include "over_batch.cuh"

struct Pass {
    const Value *x;
    Output output;
    Wide *save_mean, *save_inv_std;
    OverBatch over_batch;

    __device__ Array<const Value *, inputs> sources() const { return {x}; }

    template <class Share>
    __device__ void run(Share &share) const {
        Entry<param_dtype> gain{1}, shift;
        PerChannel::Old old;
        auto read_parameters = [&] {
            gain.load(output.scale, share.channel, share.owner);
            shift.load(output.bias, share.channel, share.owner);
            if (scope != over_spatial) // nearly every call of batch norm updates them, so it should not wait for them
                over_batch.per_channel.load(old, share.channel, share.speaker);
        };

        Deviations<Share::planes, Share::adds_in_stages> deviations;
        auto centre = [&](const auto &item) { deviations.centre(item[0].widen()); };
        share.gather(read_parameters, centre, [&](const auto &item) { deviations.add(item[0].widen()); });
        if (output.residual)
            share.expect(output.residual);
        Tally<1> total = share.template reduce<Moments>(deviations.moments());

        Wide mean = total.first[0], variance = Moments::variance(total, share.size), inv_std = output.inv_std(variance);
        auto lines = share.broadcast(output.line(gain.value(), shift.value(), mean, inv_std));

        if (share.speaker) {
            if (save_mean)
                save_mean[share.plane] = mean;
            if (save_inv_std)
                save_inv_std[share.plane] = inv_std;
            Wide unbiased = variance * (Wide(share.size) * reciprocal(Wide(greatest(share.size - 1, 1))));
            if (scope == over_spatial)
                over_batch.add(share.plane, share.channel, {mean, unbiased});
            else if (share.size > 0)
                over_batch.per_channel.store(share.channel, {mean, unbiased}, 1, old);
        }
        share.scatter(output.epilogue<Share::output_use>(),
                      [&](const auto &item) { return normalised(item[0], lines); });
    }
};
