// An item times a team's columns.

// A lane's share of a patch of results, 16 rows by one group of samples: rows g and g + 8 of each sample that it has.
constexpr int lane_samples = 2 / parts;
struct Patch {
    float at[lane_samples][2];
};
static_assert(warp_size * sizeof(Patch) == patch_bytes);

struct Totals {
    Patch patches[groups];
};

// A round's columns. The first few groups stay in registers, which spares each item the reading.
struct Operand {
    const Columns &columns;
    uint4 kept[greatest(kept_groups * pairs, 1)];

    __device__ Operand(const Columns &columns) : columns(columns) {
#pragma unroll
        for (int i = 0; i < kept_groups * pairs; i++)
            kept[i] = columns.pair(i / pairs, i % pairs);
    }

    __device__ uint4 pair(int group, int pair) const {
        return group < kept_groups ? kept[group * pairs + pair] : columns.pair(group, pair);
    }
};

// Of the tensor cores' four sums, those of one row and sample.
__device__ inline float sum_of(const float (&sums)[4], int sample, int row) {
    return parts == 2 ? sums[2 * row] + sums[2 * row + 1] : sums[2 * row + sample];
}

template <class Stretch>
class TileProduct {
  public:
    __device__ TileProduct(const Stretch &upper, const Stretch &lower) : rows{upper, lower} {}

    __device__ void multiply_alone(const Operand &operand) {
#pragma unroll
        for (int turn = 0; turn < steps; turn++) {
            int step = step_at(turn);
            uint4 left = quads(step);
#pragma unroll
            for (int group = 0; group < groups; group++) {
                uint4 pair = operand.pair(group, step / 2);
                uint2 right = step % 2 ? uint2{pair.z, pair.w} : uint2{pair.x, pair.y};
                multiply_add(has_minimums ? sums[group] : unscaled[group], left, right);
                if (!has_minimums && (step + 1) % Stretch::steps_per_scale == 0)
                    add_scaled(group, step);
            }
        }
    }

    // The same sums. While the tensor cores do a few steps, the next are decoded.
    __device__ void multiply_in_crew(const Columns &columns) {
        constexpr int burst = 4;
#pragma unroll
        for (int first = 0; first < steps; first += burst) {
            uint4 left[burst];
#pragma unroll
            for (int i = 0; i < burst; i++)
                left[i] = quads(step_at(first + i));
            admit_registers();
#pragma unroll
            for (int i = 0; i < burst; i++)
                start_multiply_add(sums, left[i], columns.step(step_at(first + i)));
        }
        wait_for_products(sums);
    }

    // The centres and the minimums are the same for a whole group of 32, so they multiply its activations' sum. The
    // centres come last: while the terms have both signs, the tensor cores' truncation has no drift.
    __device__ void add_to(Patch &total, const Columns &columns, int group) {
        float minimums[4] = {};
        if constexpr (has_minimums) {
#pragma unroll
            for (int turn = 0; turn < 2 / parts; turn++) {
                multiply_add(sums[group], uint2{rows[0].centres, rows[1].centres}, columns.sums(group, turn));
                multiply_add(minimums, uint2{rows[0].minimums, rows[1].minimums}, columns.sums(group, turn));
            }
        }
#pragma unroll
        for (int i = 0; i < 2 * lane_samples; i++) {
            int sample = i / 2, row = i % 2;
            float value = rows[row].factor() * sum_of(sums[group], sample, row);
            if constexpr (has_minimums)
                value = fmaf(-rows[row].minimum_factor(), sum_of(minimums, sample, row), value);
            total.at[sample][row] = fmaf(value, columns.unit(group, sample), total.at[sample][row]);
        }
    }

  private:
    static constexpr int steps = 2 * pairs;
    Stretch rows[2];
    float sums[groups][4] = {}, unscaled[groups][4] = {};

    // With minimums, both nibbles of two words while they are at hand.
    static constexpr int step_at(int turn) { return has_minimums ? turn / 4 * 2 + turn % 2 + turn / 2 % 2 * 8 : turn; }

    __device__ uint4 quads(int step) const {
        uint2 upper = rows[0].quad(step), lower = rows[1].quad(step);
        return {upper.x, lower.x, upper.y, lower.y};
    }

    __device__ void add_scaled(int group, int step) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            sums[group][i] = fmaf(rows[i / 2].scale(step), unscaled[group][i], sums[group][i]);
            unscaled[group][i] = 0;
        }
    }
};

__device__ inline void add_item(Totals &totals, const Place &place, const Feed &feed, int round,
                                const Operand &operand) {
    TileProduct<Decoder<RingBytes>> tile({feed.bytes(round, place.octant()), place.quarter()},
                                         {feed.bytes(round, place.octant() + 8), place.quarter()});
    if constexpr (crew == 4)
        tile.multiply_in_crew(operand.columns);
    else
        tile.multiply_alone(operand);
#pragma unroll
    for (int group = 0; group < groups; group++)
        tile.add_to(totals.patches[group], operand.columns, group);
}
