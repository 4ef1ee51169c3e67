// The backward pass over one slab, written against share.cuh.

#include "tally.cuh"

constexpr int inputs = 2; // the tensors that stay on the chip between the sums and the output

// Takes a channel's sums of dy and of dy * xhat into the parameters' gradients.
struct PerChannel {
    Parameter *dbias, *dscale;
    Wide param_alpha, param_beta;

    __device__ bool wanted() const { return dbias || dscale; }

    __device__ void store(int64_t channel, Wide dy_sum, Wide product_sum, int64_t /* samples */) const {
        auto update = [&](Parameter *gradient, Wide sum) {
            if (gradient)
                gradient[channel] = fma(param_alpha, sum, param_beta == 0 ? 0 : param_beta * Wide(gradient[channel]));
        };
        update(dbias, dy_sum);
        update(dscale, product_sum);
    }
};

inline auto per_channel_wanted() { return given(dbias) || given(dscale); }

#include "over_batch.cuh"

inline auto tensors_aligned(int64_t bytes) { return aligned(x, bytes) && aligned(dy, bytes) && aligned(dx, bytes); }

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
        Wide gain = share.owner && scale ? Wide(scale[share.channel]) : 1;

        Array<Wide, planes> means;
        Wide inv_std;
        if (save_mean) {
            means = share.of_my_planes(save_mean);
            inv_std = share.owner ? save_inv_std[share.plane] : 0;
        } else {
            Tally<planes> tally{};
            share.scan(x, [&](const auto &vector) { Moments::add(tally, vector.widen()); });
            Tally<1> total = share.template reduce<Moments>(tally);
            means = share.broadcast(total.first[0]);
            inv_std = rsqrt(Moments::variance(total, share.spatial) + eps);
        }

        Tally<planes> tally{}; // of dy and of dy * (x - mean)
        share.gather([&](const auto &item) {
            auto values = item[0].widen(), gradients = item[1].widen();
#pragma unroll
            for (int i = 0; i < values.size; i++) {
                tally.first[i % planes] += gradients[i];
                tally.second[i % planes] = fma(gradients[i], values[i] - means[i % planes], tally.second[i % planes]);
            }
        });
        Tally<1> total = share.template reduce<Sums>(tally);

        Wide dy_sum = total.first[0], product_sum = total.second[0] * inv_std, each = reciprocal(Wide(share.spatial));
        struct Fit {
            Wide gain, level, tilt; // dx is what is left of dy after the line level + tilt * (x - mean)
        };
        auto fits = share.broadcast(Fit{alpha * gain * inv_std, dy_sum * each, product_sum * each * inv_std});

        if (share.speaker)
            over_batch.add(share.plane, share.channel, dy_sum, product_sum);
        if (!dx)
            return;

        auto gradient = [&](const auto &item) {
            auto values = item[0].widen(), gradients = item[1].widen();
#pragma unroll
            for (int i = 0; i < values.size; i++) {
                const Fit &fit = fits[i % planes];
                values[i] = fit.gain * fma(values[i] - means[i % planes], -fit.tilt, gradients[i] - fit.level);
            }
            return values;
        };
        auto add_old = [&](auto &values, int64_t offset) {
            if (beta != 0)
                add_scaled<dtype>(values, beta, dx + offset);
        };
        share.scatter(dx, gradient, beta != 0, add_old, [](auto values) { return values; });
    }
};
