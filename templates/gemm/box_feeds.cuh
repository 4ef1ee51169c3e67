// Both operands' sheets, for the main loop of sm_90a.

#include "product/box_feed.cuh"

template <class Loop>
class BoxFeeds {
  public:
    __device__ BoxFeeds(const TensorMap &left_map, const TensorMap &right_map, Reuse right_reuse)
        : left{left_map, policy_for(Reuse::likely), left_sharing<Loop>()}, right{right_map, policy_for(right_reuse),
                                                                                 right_sharing<Loop>()} {}

    __device__ void prefetch_maps() const { prefetch_map(left.map), prefetch_map(right.map); }

    // Only the right operand: a weight is seldom in L2, while the kernel before may just be writing the left one.
    __device__ void prefetch(const Tile &tile, int at) const { right.prefetch(int(tile.column), int(tile.start) + at); }

    __device__ Tile course_of(const Tile &tile) const { return tile; }

    __device__ void load(char *sheet, const Tile &tile, int at, PhaseBarrier &barrier) const {
        right.load(sheet, int(tile.column), int(tile.start) + at, barrier);
        left.load(sheet + Loop::right_bytes, int(tile.row), int(tile.start) + at, barrier);
    }

  private:
    BoxFeed<left_is_deep, Loop::rows, Loop::blocks_across> left;
    BoxFeed<right_is_deep, Loop::columns, Loop::blocks_down> right;
};
