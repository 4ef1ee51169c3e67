// The reference of the backward ops.

#include "reference.cuh"

__global__ void __launch_bounds__(threads, 1)
    formula(Planes planes, const Element<dtype> *dy, const Element<dtype> *x, const Element<param_dtype> *scale,
            const Element<wide> *save_mean, const Element<wide> *save_inv_std, Exact *dx, Exact *dscale, Exact *dbias,
            Element<wide> eps, Element<wide> alpha, Element<wide> beta, Element<wide> param_alpha,
            Element<wide> param_beta) {
    for (int64_t channel = blockIdx.x; channel < planes.channels(); channel += gridDim.x) {
        double gain = scale ? double(scale[channel]) : 1, count = double(planes.size());
        // Sums over the batch. Rounding errors add like a random walk, so their terms are summed as squares.
        double dy_sum = 0, dy_squares = 0, product_sum = 0, product_squares = 0;
        for (int64_t instance = 0; planes.n > 0 && instance < planes.instances(); instance++) {
            Statistics plane(planes, instance, channel, x);
            double mean = save_mean ? save_mean[instance * planes.channels() + channel] : plane.mean;
            double inv_std =
                save_mean ? save_inv_std[instance * planes.channels() + channel] : 1 / sqrt(plane.variance + eps);
            auto gradient = [&](int64_t at) { return double(dy[at]); };
            auto xhat = [&](int64_t at) { return (double(x[at]) - mean) * inv_std; };
            auto product = [&](int64_t at) { return gradient(at) * xhat(at); };

            double level = planes.average(instance, channel, gradient),
                   tilt = planes.average(instance, channel, product);
            dy_sum += count * level;
            product_sum += count * tilt;
            dy_squares +=
                count * planes.average(instance, channel, [&](int64_t at) { return gradient(at) * gradient(at); });
            product_squares +=
                count * planes.average(instance, channel, [&](int64_t at) { return product(at) * product(at); });

            if (!save_mean) // the mean is a result too, and sum(dy * x) cancels against mean * sum(dy)
                product_squares += pow(count * level * mean * inv_std, 2);

            for (int64_t i = threadIdx.x; dx && i < planes.size(); i += blockDim.x) {
                int64_t at = planes.index(instance, channel, i);
                double rest = gradient(at) - level - xhat(at) * tilt;
                double terms = fmax(fabs(gradient(at)), fabs(level) + fabs(xhat(at) * tilt));
                blend(dx[at], alpha * gain * inv_std, {rest, terms}, beta);
            }
        }
        if (threadIdx.x == 0 && dscale)
            blend(dscale[channel], param_alpha, {product_sum, sqrt(product_squares)}, param_beta);
        if (threadIdx.x == 0 && dbias)
            blend(dbias[channel], param_alpha, {dy_sum, sqrt(dy_squares)}, param_beta);
    }
}

auto recipe() { launch(formula, blocks(), block_size()); }
