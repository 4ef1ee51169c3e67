// How the copy engine brings a matrix's sheets to the blocks of a cluster. Each of the `sharers` that need a sheet
// loads some rows of each of its strips, for all of them.

constexpr int64_t shared_rows(bool is_deep, int64_t lines, int64_t sharers) {
    return (is_deep ? lines : sheet_depth) / sharers;
}

struct Sharing {
    int share;
    uint16_t ranks; // as bits
};

// Blocks in a row of the cluster share the left operand, and blocks in a column the right one.
template <class Loop>
__device__ Sharing left_sharing() {
    constexpr int first_row = (1 << Loop::blocks_across) - 1;
    return {Loop::block_across(), uint16_t(first_row << Loop::block_down() * Loop::blocks_across)};
}

template <class Loop>
__device__ Sharing right_sharing() {
    constexpr int across = Loop::blocks_across;
    constexpr int first_column = ((1 << Loop::blocks_down * across) - 1) / ((1 << across) - 1);
    return {Loop::block_down(), uint16_t(first_column << Loop::block_across())};
}

template <int sharers, class AnyBox>
__device__ void start_shared_load(char *to, const AnyBox &box, PhaseBarrier &barrier, Sharing sharing) {
    if constexpr (sharers > 1)
        start_box_load(to, box, barrier, sharing.ranks);
    else
        start_box_load(to, box, barrier);
}

template <bool is_deep, int lines, int sharers>
struct BoxFeed {
    static constexpr int strips = is_deep ? 1 : lines / 64, box_rows = shared_rows(is_deep, lines, sharers);

    const TensorMap &map;
    uint64_t policy;
    Sharing sharing;

    __device__ Box box(int line, int depth, int strip) const {
        return {map, (is_deep ? line : depth) + sharing.share * box_rows, is_deep ? depth : line + 64 * strip, policy};
    }

    __device__ void prefetch(int line, int depth) const {
#pragma unroll
        for (int strip = 0; strip < strips; strip++)
            prefetch_box(box(line, depth, strip));
    }

    __device__ void load(char *sheet, int line, int depth, PhaseBarrier &barrier) const {
#pragma unroll
        for (int strip = 0; strip < strips; strip++) {
            char *to = sheet + (strip * sheet_depth + sharing.share * box_rows) * row_bytes;
            start_shared_load<sharers>(to, box(line, depth, strip), barrier, sharing);
        }
    }
};
