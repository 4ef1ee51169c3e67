// fwd and dgrad by patches. A warp has a role: some target channels of a bundle, in one phase. It keeps their weights
// in registers, and takes a tile's cells 16 at a time, in turn with other warps of the same role.

#include "patch.cuh"

constexpr int phases_across = cell_size_of(planned.across), phases = cell_size_of(planned.down) * phases_across;
static_assert(phases <= 4, "the stride has too many phases");

// An instruction takes two chunks of the depth.
constexpr int64_t chunks_of(int64_t phase) {
    return phase_of(planned.down, phase / phases_across).taps *
           row_chunks_of(phase_of(planned.across, phase % phases_across));
}
constexpr int64_t most_steps_from(int64_t phase) {
    return phase == phases ? 1 : greatest(ceil_div(chunks_of(phase), 2), most_steps_from(phase + 1));
}
constexpr int most_steps = most_steps_from(0);

// A warp's target channels are `octets` times eight, in such an order that a lane's results are neighbours.
constexpr int octets = knob({1, 2, 4}, bit_floor(clamp(least(ceil_div(bundle_outs, 8), 60 / most_steps), 1, 4)));
constexpr int blocks_of_outs = ceil_div(bundle_outs, 8 * octets), roles = slab_bundles * blocks_of_outs * phases;
constexpr int teammates = knob({1, 2, 4}, greatest((most_steps * octets > 40 ? 4 : 8) / roles, 1));
constexpr int threads = roles * teammates * warp_size,
              registers = round_up(2 * most_steps * octets + 4 * octets + 56, 8);
static_assert(is_power_of_two(octets, 1, 4) && teammates >= 1 && threads * registers <= 65536 && threads <= 512 &&
                  registers <= 248,
              "the weights have no room in the registers");

constexpr int lane_outs = 2 * octets,
              store_width = common_divisor(common_divisor(lane_outs, output_width), bundle_outs);

struct Role {
    unsigned bundle, out, phase, teammate;

    __device__ Role() : teammate(threadIdx.x / warp_size) {
        out = take_digit(teammate, blocks_of_outs) * 8 * octets;
        bundle = take_digit(teammate, slab_bundles);
        phase = take_digit(teammate, phases);
    }
};

// The part of a role that depends on its phase.
template <int phase>
struct InPhase {
    static constexpr int place_down = phase / phases_across, place_across = phase % phases_across;
    static constexpr int chunks = chunks_of(phase), steps = (chunks + 1) / 2;
    static constexpr int row_chunks = greatest(row_chunks_of(phase_of(planned.across, place_across)), 1);

    using Weights = unsigned[2 * most_steps][octets];

    __device__ static void load(Weights &weights, const Value *weight, Layer layer, Role role) {
        constexpr Phase down = phase_of(planned.down, place_down), across = phase_of(planned.across, place_across);
        constexpr int run = !is_dgrad && ins % 2 == 0 ? 2 : 1;
        unsigned lane = threadIdx.x % warp_size;
#pragma unroll
        for (int i = 0; i < 2 * steps * octets; i++) {
            int chunk = i / octets;
            unsigned out = role.out + lane / 8 * lane_outs + i % octets * 2 + lane / 4 % 2;
            Vector<dtype, run> parts[2]{};
#pragma unroll
            for (int j = 0; j < (chunk < chunks ? 2 / run : 0); j++) {
                Term term(chunk % row_chunks, lane % 4 * 2 + j);
                unsigned in = term.in - out / outs * ins;
                Offset at = weight_offset(layer, (first_bundle() + role.bundle) * together + out / outs, out % outs,
                                          int(in), down.first_tap + chunk / row_chunks * down.tap_step,
                                          across.first_tap + term.nth * across.tap_step);
                parts[j].load(weight + at, in < ins && out < bundle_outs && term.nth < across.taps);
            }
            weights[chunk][i % octets] =
                run == 2 ? parts[0].words[0] : __byte_perm(parts[0].words[0], parts[1].words[0], 0x5410);
        }
    }

    // Where a weight is padding, so must the source be: it might hold a NaN.
    __device__ static void multiply(float (&sums)[octets][4], const char *cell, const Weights &weights) {
        constexpr Phase down = phase_of(planned.down, place_down), across = phase_of(planned.across, place_across);
        constexpr Axis down_axis = planned.down, across_axis = planned.across;
        unsigned lane = threadIdx.x % warp_size;
        auto offset_of = [&](int chunk) {
            return patch_offset(down.origin + chunk / row_chunks * down.move - lowest_of(down_axis), 0) +
                   chunk_offset(across_axis, across, chunk % row_chunks);
        };
        auto masked = [&](unsigned word, int chunk) {
            return chunk < chunks && Term(chunk % row_chunks, lane % 4 * 2).nth < across.taps ? word : 0;
        };
#pragma unroll
        for (int chunk = 0; chunk < chunks; chunk += 2) {
            int first = offset_of(chunk), second = offset_of(least(chunk + 1, chunks - 1));
            uint4 words = load_matrices(cell + int(lane / 16) * (second - first) + first);
            words = {masked(words.x, chunk), masked(words.y, chunk), masked(words.z, chunk + 1),
                     masked(words.w, chunk + 1)};
#pragma unroll
            for (int i = 0; i < octets; i++)
                multiply_add<dtype>(sums[i], words, uint2{weights[chunk][i], weights[chunk + 1][i]});
        }
    }
};

template <int phase = 0, class Action>
__device__ void in_phase(unsigned wanted, Action action) {
    if (phase == phases - 1 || wanted == phase)
        action(InPhase<phase>{});
    else if constexpr (phase < phases - 1)
        in_phase<phase + 1>(wanted, action);
}

__device__ inline void store_cells(const Destination &destination, Layer layer, Corner corner, Role role,
                                   unsigned first, const float (&sums)[octets][4], const Wide (&shifts)[lane_outs]) {
    constexpr int runs = lane_outs / store_width;
    Image image = target_of(layer);
    unsigned lane = threadIdx.x % warp_size, out = role.out + lane % 4 * lane_outs;
    destination.store<2 * runs, store_width>(
        [&](int i) {
            Array<Wide, store_width> run;
#pragma unroll
            for (int j = 0, at = i % runs * store_width; j < store_width; j++, at++)
                run[j] = sums[at / 2][i / runs * 2 + at % 2];
            return run;
        },
        [&](int i, int j) { return shifts[i % runs * store_width + j]; },
        [&](int i) {
            unsigned cell = first + lane / 4 + i / runs * 8, own = out + i % runs * store_width;
            int row = (corner.row + cell / tile_columns) * cell_size_of(layer.down) + role.phase / phases_across;
            int column = (corner.column + cell % tile_columns) * phases_across + role.phase % phases_across;
            Offset offset =
                offset_in(image, corner.item, (first_bundle() + role.bundle) * bundle_outs + own, row, column);
            return Spot{offset,
                        cell < tile_cells && row < int(image.height) && column < int(image.width) && own < bundle_outs};
        });
}

__global__ void __launch_bounds__(threads, resident_blocks(threads, registers))
    convolve(Key key, const Value *source, const Value *weight, Destination destination) {
    Layer layer = key.layer();
    Role role;
    unsigned weights[2 * most_steps][octets];
    Wide shifts[lane_outs];

    auto prepare = [&] {
        in_phase(role.phase, [&](auto own) { own.load(weights, weight, layer, role); });
#pragma unroll
        for (int i = 0; i < lane_outs; i++) {
            unsigned out = role.out + threadIdx.x % 4 * lane_outs + i;
            shifts[i] = destination.shift_of(
                destination.bias_at((first_bundle() + role.bundle) * bundle_outs + out, out < bundle_outs));
        }
    };
    auto work = [&](const char *patch, Corner corner) {
#pragma unroll 1
        for (unsigned first = 16 * role.teammate; first < tile_cells; first += 16 * teammates) {
            float sums[octets][4]{};
            in_phase(role.phase,
                     [&](auto own) { own.multiply(sums, patch + cell_offset(first, role.bundle), weights); });
            store_cells(destination, layer, corner, role, first, sums, shifts);
        }
    };
    work_on_tiles(
        layer, [&](char *patch, Corner corner) { fill_patch<threads>(patch, source, layer, corner); }, prepare, work);
}

// `added` is the residual, or the output again in a pass that has none.
inline auto launch_pass(const In &source, const Out &output, const Tensor &added) {
    auto layer = key_layer();
    require_patches(layer, source, weight);
    require(aligned(output, store_width * size_of(out_dtype)) && aligned(added, store_width * size_of(out_dtype)),
            "the output must be aligned to a vector");
    launch(convolve, slabs * sharers_of(layer, device.multiprocessors * resident_blocks(threads, registers)), threads,
           shared(stages * stage_bytes), dependent);
}
