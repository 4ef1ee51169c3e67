// How a variant shares out the work, and what that takes of a multiprocessor.
//
// A cluster of `members` blocks takes some rows of the weights and `batch` samples, the rows of x. Its blocks share out
// the strands. A strand belongs to a team of `seats` warps, each with `warp_tiles` tiles of the rows. In each round a
// team turns to its strand's next stretch, and each warp takes its tiles through that: these are its items. A
// `crew` of one warp or of four multiplies together.

#include "strands.cuh"

constexpr int tile_rows = 16;

// The tensor cores take a group of eight columns at once. A sample of f32 needs two: see Columns.
constexpr int parts = dtype == f32 ? 2 : 1, group_samples = 8 / parts;
constexpr int column_pitch = 4 * 144;
constexpr int patch_bytes = tile_rows * group_samples * sizeof(float);

// A row's stretch comes as the aligned chunks of 16 bytes that cover it.
constexpr bool has_whole_stretches = block_weights(type) == stretch_weights || k.multiple_of % stretch_weights == 0;
constexpr bool is_skewed = stretch_bytes % 16 != 0 || !has_whole_stretches;
constexpr int chunks = ceil_div(stretch_bytes + (is_skewed ? 14 : 0), 16);
constexpr int row_pitch = 16 * (chunks | 1); // an odd count spreads the rows over the banks
constexpr int stage_bytes = tile_rows * row_pitch;

// Code for sm_80 also runs on sm_86, and code for sm_90 on sm_120. Both have only this much.
constexpr int64_t common_shared = least(target.shared_per_block, 99 * 1024) - 16;
constexpr int64_t shared_limit = most_strands == 16 ? target.shared_per_block - 16 : common_shared;

constexpr int planned_strands = k.fixed ? strands_for(k.typical) : most_strands;

struct Cut {
    int64_t crew, batch, members, seats, warp_tiles;
};

constexpr int64_t groups_of(Cut cut) { return ceil_div(cut.batch, group_samples); }
constexpr int64_t columns_of(Cut cut) { return round_up(cut.batch * parts, cut.crew == 1 ? 1 : 8); }
constexpr int64_t letter_patches_of(Cut cut) { return parts == 2 && groups_of(cut) % 2 == 0 ? 2 : 1; }
constexpr int64_t warps_of(Cut cut) { return planned_strands / cut.members * cut.seats; }

// A ring for each warp, columns for each team, and an inbox.
constexpr int64_t shared_bytes(Cut cut, int64_t stages, int64_t strands) {
    int64_t team_bytes = cut.seats * stages * stage_bytes + columns_of(cut) * column_pitch;
    int64_t patches = round_up(cut.seats * cut.warp_tiles * groups_of(cut), cut.members * letter_patches_of(cut));
    return strands / cut.members * (team_bytes + patches * patch_bytes);
}

// As many stages as are wanted and fit, or 1.
constexpr int stages_within(Cut cut, int wanted, int64_t limit) {
    while (wanted > 1 && shared_bytes(cut, wanted, planned_strands) > limit)
        wanted--;
    return wanted;
}

// For shapes that are not known: a few samples, and as many as fit beside one stage.
constexpr Cut plain_cut(int64_t limit) {
    Cut cut = most_strands == 16 ? Cut{1, clamp(m.max, 1, 4), 1, 1, 2} : Cut{1, clamp(m.max, 1, 8 / parts), 1, 2, 1};
    while (cut.batch > 1 && shared_bytes(cut, 1, planned_strands) > limit)
        cut.batch /= 2;
    if (shared_bytes(cut, 1, planned_strands) > limit)
        cut.warp_tiles = 1;
    return cut;
}
