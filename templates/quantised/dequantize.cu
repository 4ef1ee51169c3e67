// A warp takes a stretch at a time, straight from global memory, and each lane decodes one pair of quads.
#include "dequantize.h"
#include "primitives.cuh"

namespace dequantize::direct {
#include "decoder.cuh"

constexpr int threads = 256;
constexpr int stretches_per_warp = knob({1, 2, 4}, 4);
constexpr int64_t weights_per_block = threads / warp_size * stretches_per_warp * stretch_weights;

struct GlobalBytes {
    const uint16_t *halves;

    __device__ float half(int offset) const { return widen_half<f16>(halves[offset / 2], false); }
    __device__ unsigned word(int offset, int index) const {
        const uint16_t *at = halves + offset / 2 + 2 * index;
        return at[0] | unsigned(at[1]) << 16;
    }
    __device__ unsigned word_of_four(int offset, int index) const { return word(offset, index); }
};

// Every product here is exact, so the one rounding is ggml's, and a zero has its sign.
template <class Stretch>
__device__ Array<float, 4> weights_of(const Stretch &stretch, int step) {
    uint2 quad = stretch.quad(step);
    Array<float, 4> weights;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        float value = widen_half<f16>(i % 2 ? quad.y : quad.x, i / 2);
        if constexpr (has_minimums) {
            float minimum = widen_half<f16>(stretch.minimums, step / 8);
            value += widen_half<f16>(stretch.centres, step / 8);
            weights[i] = stretch.factor() * value - stretch.minimum_factor() * minimum;
        } else {
            weights[i] = stretch.factor() * stretch.scale(step) * value;
        }
    }
    return weights;
}

__global__ void __launch_bounds__(threads)
    expand(Size<k> k, Size<n> n, const uint8_t *weight, Element<dtype> *y, bool takes_vectors) {
    int lane = threadIdx.x % warp_size;
    int64_t first = (int64_t(blockIdx.x) * threads + threadIdx.x) / warp_size * stretches_per_warp;
    auto place = [&](int i, int half) { return (first + i) * stretch_weights + first_weight(lane, half); };

    Vector<dtype, 4> quads[stretches_per_warp][2];
#pragma unroll
    for (int i = 0; i < stretches_per_warp; i++) {
        // Past the end, a lane reads the first block again, which needs no branch around the loads.
        bool is_inside = place(i, 0) < n * k;
        GlobalBytes bytes{reinterpret_cast<const uint16_t *>(weight + (is_inside ? first + i : 0) * stretch_bytes)};
        Decoder<GlobalBytes> stretch(bytes, quarter_of(lane));
#pragma unroll
        for (int half = 0; half < 2; half++)
            quads[i][half] = Vector<dtype, 4>::round(weights_of(stretch, (is_inside ? 2 * pair_of(lane) : 0) + half));
    }
#pragma unroll
    for (int i = 0; i < 2 * stretches_per_warp; i++) {
        const Vector<dtype, 4> &quad = quads[i / 2][i % 2];
        int64_t at = place(i / 2, i % 2);
        if (takes_vectors)
            quad.store(y + at, at < n * k);
        else if (at < n * k)
            for (int j = 0; j < 4; j++)
                y[at + j] = bit_cast<Array<Element<dtype>, 4>>(quad)[j];
    }
}

auto recipe() {
    auto takes_vectors = aligned(y, 4 * size_of(dtype));
    launch(expand, ceil_div(n * k, weights_per_block), threads);
}

}
