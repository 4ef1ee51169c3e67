// An item times a team's columns.

// A lane's share of a patch of results, 16 rows by one group of samples: rows g and g + 8 of each sample that it has.
constexpr int lane_samples = 2 / parts;
struct alignas(8 * lane_samples) Patch {
    float at[lane_samples][2];
};

struct Totals {
    Patch patches[together][groups];
};

// Of the tensor cores' four sums, those of one row and sample.
__device__ inline float sum_of(const float (&sums)[4], int sample, int row) {
    return parts == 2 ? sums[2 * row] + sums[2 * row + 1] : sums[2 * row + sample];
}

template <class Stretch>
class TileProduct {
  public:
    __device__ TileProduct(const Stretch &upper, const Stretch &lower) : rows{upper, lower} {}

    __device__ void add_step(int step, const uint4 (&pairs)[groups]) {
        uint2 upper = rows[0].quad(step), lower = rows[1].quad(step);
#pragma unroll
        for (int group = 0; group < groups; group++) {
            uint2 quad = step % 2 ? uint2{pairs[group].z, pairs[group].w} : uint2{pairs[group].x, pairs[group].y};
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
    Stretch rows[2];
    float sums[groups][4] = {}, unscaled[groups][4] = {};
};

__device__ inline void add_item(Totals &totals, const Place &place, const Feed &feed, int item,
                                const Columns &columns) {
    using Stretch = Decoder<RingBytes>;
    auto start = [&](int tile) {
        int row = tile * tile_rows + place.octant();
        return TileProduct<Stretch>({feed.bytes(item, row), place.quarter()},
                                    {feed.bytes(item, row + 8), place.quarter()});
    };
    static_assert(together <= 2);
    TileProduct<Stretch> tiles[2] = {start(0), start(together - 1)};

#pragma unroll
    for (int turn = 0; turn < pairs; turn++) {
        int pair = has_minimums ? turn / 2 + turn % 2 * 4 : turn; // both nibbles of a word while it is at hand
        uint4 activations[groups];
#pragma unroll
        for (int group = 0; group < groups; group++)
            activations[group] = columns.pair(group, pair);
#pragma unroll
        for (int i = 0; i < 2 * together; i++)
            tiles[i % together].add_step(2 * pair + i / together, activations);
    }
#pragma unroll
    for (int i = 0; i < together * groups; i++)
        tiles[i / groups].add_to(totals.patches[i / groups][i % groups], columns, i % groups);
}
