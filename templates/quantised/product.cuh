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
class Operand {
  public:
    __device__ Operand(const Columns &columns) : columns(columns) {
#pragma unroll
        for (int i = 0; i < kept_groups * pairs; i++)
            kept[i] = columns.pair(i / pairs, i % pairs);
    }

    __device__ uint4 pair(int group, int pair) const {
        return group < kept_groups ? kept[group * pairs + pair] : columns.pair(group, pair);
    }
    __device__ unsigned sums(int group, int turn) const { return columns.sums(group, turn); }
    __device__ float unit(int group, int i) const { return columns.unit(group, i); }

  private:
    const Columns &columns;
    uint4 kept[greatest(kept_groups * pairs, 1)];
};

// Of the tensor cores' four sums, those of one row and sample.
__device__ inline float sum_of(const float (&sums)[4], int sample, int row) {
    return parts == 2 ? sums[2 * row] + sums[2 * row + 1] : sums[2 * row + sample];
}

template <class Stretch>
class TileProduct {
  public:
    __device__ TileProduct(const Stretch &upper, const Stretch &lower) : rows{upper, lower} {}

    __device__ void add_step(int step, const Operand &operand) {
        uint2 upper = rows[0].quad(step), lower = rows[1].quad(step);
#pragma unroll
        for (int group = 0; group < groups; group++) {
            uint4 pair = operand.pair(group, step / 2);
            uint2 quad = step % 2 ? uint2{pair.z, pair.w} : uint2{pair.x, pair.y};
            multiply_add(has_minimums ? sums[group] : unscaled[group], uint4{upper.x, lower.x, upper.y, lower.y}, quad);
            if (!has_minimums && (step + 1) % Stretch::steps_per_scale == 0) {
#pragma unroll
                for (int i = 0; i < 4; i++) {
                    sums[group][i] = fmaf(rows[i / 2].scale(step), unscaled[group][i], sums[group][i]);
                    unscaled[group][i] = 0;
                }
            }
        }
    }

    // The centres and the minimums are the same for a whole group of 32, so they multiply its activations' sum. The
    // centres come last: while the terms have both signs, the tensor cores' truncation has no drift.
    __device__ void add_to(Patch &total, const Operand &operand, int group) {
        float minimums[4] = {};
        if constexpr (has_minimums) {
#pragma unroll
            for (int turn = 0; turn < 2 / parts; turn++) {
                multiply_add(sums[group], uint2{rows[0].centres, rows[1].centres}, operand.sums(group, turn));
                multiply_add(minimums, uint2{rows[0].minimums, rows[1].minimums}, operand.sums(group, turn));
            }
        }
#pragma unroll
        for (int i = 0; i < 2 * lane_samples; i++) {
            int sample = i / 2, row = i % 2;
            float value = rows[row].factor() * sum_of(sums[group], sample, row);
            if constexpr (has_minimums)
                value = fmaf(-rows[row].minimum_factor(), sum_of(minimums, sample, row), value);
            total.at[sample][row] = fmaf(value, operand.unit(group, sample), total.at[sample][row]);
        }
    }

  private:
    Stretch rows[2];
    float sums[groups][4] = {}, unscaled[groups][4] = {};
};

__device__ inline void add_item(Totals &totals, const Place &place, const Feed &feed, int round,
                                const Operand &operand) {
    TileProduct<Decoder<RingBytes>> tile({feed.bytes(round, place.octant()), place.quarter()},
                                         {feed.bytes(round, place.octant() + 8), place.quarter()});
#pragma unroll
    for (int turn = 0; turn < pairs; turn++) {
        int pair = has_minimums ? turn / 2 + turn % 2 * 4 : turn; // both nibbles of a word while it is at hand
        tile.add_step(2 * pair, operand);
        tile.add_step(2 * pair + 1, operand);
    }
#pragma unroll
    for (int group = 0; group < groups; group++)
        tile.add_to(totals.patches[group], operand, group);
}
