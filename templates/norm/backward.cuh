// The backward pass over one slab, written against share.cuh.

#include "view.cuh"

#include "epilogue/entry.cuh"
#include "epilogue/store.cuh"
#include "tally.cuh"

constexpr int inputs = 2; // the tensors that stay on the chip between the sums and the output

// Takes a channel's sums of dy and of dy * xhat into the parameters' gradients.
struct PerChannel {
    Parameter *dbias, *dscale;
    Wide param_alpha, param_beta;

    __device__ bool wanted() const { return dbias || dscale; }

    __device__ void store(int64_t channel, const Terms &sums, int64_t /* instances */) const {
        auto update = [&](Parameter *gradient, Wide sum) {
            if (gradient)
                gradient[channel] = fma(param_alpha, sum, param_beta == 0 ? 0 : param_beta * Wide(gradient[channel]));
        };
        update(dbias, sums.first);
        update(dscale, sums.second);
    }
};

inline auto per_channel_wanted() { return given(dbias) || given(dscale); }

#include "over_batch.cuh"

inline auto tensors_aligned(int64_t bytes) { return aligned(x, bytes) && aligned(dy, bytes) && aligned(dx, bytes); }

// x - mean, for a vector of one plane's elements or of one element from each plane.
template <int width, int planes>
__device__ Array<Wide, width> centred(const Vector<dtype, width> &vector, const Array<Wide, planes> &means) {
    auto values = vector.widen();
#pragma unroll
    for (int i = 0; i < width; i++)
        values[i] -= means[i % planes];
    return values;
}

struct Pass {
    const Value *x, *dy;
    Value *dx;
    const Parameter *scale;
    const Wide *save_mean, *save_inv_std;
    Wide eps, alpha, beta;
    OverBatch over_batch;

    __device__ Array<const Value *, inputs> sources() const { return {x, dy}; }

    template <class Share>
    __device__ void run(Share &share) const {
        constexpr int planes = Share::planes;
        Wide each = reciprocal(Wide(greatest(share.size, 1))), mean = 0, inv_std = 0;
        Wide mean_error = 0; // what rounding took from a mean that is found here: it counts if the deviations are tiny
        Array<Wide, planes> means{};
        Entry<param_dtype> gain{1};
        auto read_parameters = [&] {
            Entry<wide> saved_inv_std;
            means = share.of_my_planes(save_mean);
            saved_inv_std.load(save_inv_std, share.plane, share.owner && share.size > 0);
            inv_std = saved_inv_std.value();
            gain.load(scale, share.channel, share.owner);
        };

        // Each turn sums some w, and w * (x - mean). In the last, w is dy. Without saved statistics two turns come
        // before it with w = x - mean: the first finds the mean, and the second corrects it and finds the variance.
        Tally<1> total;
#pragma unroll 1
        for (int left = save_mean ? 0 : 2, turn = 0;; left--, turn++) {
            Tally<planes> tally{}, earlier{};
            auto put_aside = [&](const auto &) {
                if (Share::adds_in_stages) {
                    Sums::merge(earlier, tally);
                    tally = {};
                }
            };
            auto add = [&](const auto &item) {
                auto deviations = centred(item[0], means), gradients = item[1].widen();
#pragma unroll
                for (int i = 0; i < deviations.size; i++) {
                    Wide w = left > 0 ? deviations[i] : gradients[i];
                    tally.first[i % planes] += w;
                    tally.second[i % planes] = fma(w, deviations[i], tally.second[i % planes]);
                }
            };
            share.gather(read_parameters, put_aside, add, turn == 0, left == 0);
            if (Share::adds_in_stages)
                Sums::merge(tally, earlier);
            total = share.template reduce<Sums>(tally);
            if (left == 0)
                break;
            Wide step = total.first[0] * each, variance = fma(-step, step, total.second[0] * each);
            inv_std = rsqrt((variance < 0 ? 0 : variance) + eps);
            mean_error = step - ((mean + step) - mean);
            means = share.broadcast(mean += step);
        }

        Wide dy_sum = total.first[0], product_sum = fma(-mean_error, dy_sum, total.second[0]) * inv_std;
        Wide tilt = product_sum * each * inv_std;
        struct Fit {
            Wide gain, level, tilt; // dx is what is left of dy after the line level + tilt * (x - mean)
        };
        auto fits = share.broadcast(Fit{alpha * gain.value() * inv_std, fma(-mean_error, tilt, dy_sum * each), tilt});

        if (share.speaker)
            over_batch.add(share.plane, share.channel, {dy_sum, product_sum});
        if (!dx)
            return;

        auto gradient = [&](const auto &item) {
            auto values = centred(item[0], means), gradients = item[1].widen();
#pragma unroll
            for (int i = 0; i < values.size; i++) {
                const Fit &fit = fits[i % planes];
                values[i] = fit.gain * fma(values[i], -fit.tilt, gradients[i] - fit.level);
            }
            return values;
        };
        share.scatter(Epilogue<none, Share::output_use>{dx, nullptr, beta}, gradient);
    }
};
