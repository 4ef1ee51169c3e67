// How the copy engine brings a matrix's sheets to the blocks of a cluster. Each of the `sharers` that need a sheet
// loads some rows of each of its strips, for all of them.

constexpr int64_t shared_rows(bool is_deep, int64_t lines, int64_t sharers) {
    return (is_deep ? lines : sheet_depth) / sharers;
}

template <bool is_deep, int lines, int sharers>
struct BoxFeed {
    static constexpr int strips = is_deep ? 1 : lines / 64, box_rows = shared_rows(is_deep, lines, sharers);

    const TensorMap &map;
    uint64_t policy;
    int share;
    uint16_t ranks;

    __device__ Box box(int line, int depth, int strip) const {
        return {map, (is_deep ? line : depth) + share * box_rows, is_deep ? depth : line + 64 * strip, policy};
    }

    __device__ void prefetch(int line, int depth) const {
#pragma unroll
        for (int strip = 0; strip < strips; strip++)
            prefetch_box(box(line, depth, strip));
    }

    __device__ void load(char *sheet, int line, int depth, PhaseBarrier &barrier) const {
#pragma unroll
        for (int strip = 0; strip < strips; strip++) {
            char *to = sheet + (strip * sheet_depth + share * box_rows) * row_bytes;
            if constexpr (sharers > 1)
                start_box_load(to, box(line, depth, strip), barrier, ranks);
            else
                start_box_load(to, box(line, depth, strip), barrier);
        }
    }
};

template <class Loop>
class BoxFeeds {
  public:
    __device__ BoxFeeds(const TensorMap &left_map, const TensorMap &right_map, Reuse right_reuse)
        : left{left_map, policy_for(Reuse::likely), Loop::block_across(),
               uint16_t(first_row << Loop::block_down() * across)},
          right{right_map, policy_for(right_reuse), Loop::block_down(),
                uint16_t(first_column << Loop::block_across())} {}

    __device__ void prefetch_maps() const { prefetch_map(left.map), prefetch_map(right.map); }

    // Only the right operand: a weight is seldom in L2, while the kernel before may just be writing the left one.
    __device__ void prefetch(const Tile &tile, int at) const { right.prefetch(int(tile.column), int(tile.start) + at); }

    __device__ void load(char *sheet, const Tile &tile, int at, PhaseBarrier &barrier) const {
        right.load(sheet, int(tile.column), int(tile.start) + at, barrier);
        left.load(sheet + Loop::right_bytes, int(tile.row), int(tile.start) + at, barrier);
    }

  private:
    // The ranks of the blocks in the cluster's first row and column, as bits.
    static constexpr int down = Loop::blocks_down, across = Loop::blocks_across;
    static constexpr int first_row = (1 << across) - 1, first_column = ((1 << down * across) - 1) / first_row;

    BoxFeed<left_is_deep, Loop::rows, across> left;
    BoxFeed<right_is_deep, Loop::columns, down> right;
};
