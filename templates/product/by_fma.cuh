// An engine: a warp's share of a tile by fused multiply-adds. Its lanes stand 4 down by 8 across, and each keeps a
// block of sums in registers.
//
// Operands that were loaded along their depth sit in clashing register banks, which costs a tenth of the speed. A
// tiling that `turns` its deep operands avoids that.
template <int tile_rows, int tile_columns, int step_depth, int rows, int columns, bool turns>
class ByFma {
    static constexpr int own_rows = rows / 4, own_columns = columns / 8;
    static constexpr int widest = least(chunk_values, 4); // elements in one load

    template <int lines, bool is_deep>
    using PanelOf = std::conditional_t<is_deep && turns, TurnedPanel<lines, step_depth>,
                                       Panel<lines, step_depth, is_deep, is_deep>>;

  public:
    using Left = PanelOf<tile_rows, left_is_deep>;
    using Right = PanelOf<tile_columns, right_is_deep>;

    template <int depth>
    struct Operands {
        Wide left[depth][own_rows], right[depth][own_columns];
    };

    // Two parts must fit beside the sums.
    static constexpr int part_depth = own_rows * own_columns < 64 ? widest : Left::is_deep || Right::is_deep ? 2 : 1;
    static constexpr int step_parts = step_depth / part_depth;
    using Part = Operands<part_depth>;

    // Where the warp's share starts in the tile. Shared memory serves a wide load twice as fast if lanes 1 or 2 apart
    // ask for the same, hence the order of the lanes.
    __device__ ByFma(unsigned row, unsigned column) {
        left = {row, threadIdx.x / 2 % 2 + threadIdx.x / 16 % 2 * 2};
        right = {column, threadIdx.x % 2 + threadIdx.x / 4 % 4 * 2};
    }

    // It stops at the depth's end: the zeros past it would turn a sum of -0 into +0.
    template <class Ring>
    __device__ void multiply(Ring &ring, uint64_t depth) {
        multiply_steps(ring, *this, depth / step_depth);
#pragma unroll 1
        for (unsigned at = 0; at < depth % step_depth; at++) {
            Operands<1> one;
            load(one, ring.stage(), at);
            add(one);
        }
    }

    template <int depth>
    __device__ void load(Operands<depth> &operands, const char *stage, unsigned at) const {
        left.load(operands.left, stage, at);
        right.load(operands.right, stage + Left::bytes, at);
    }

    // To and fro, so that each instruction shares an operand with the one before.
    template <int depth>
    __device__ void add(const Operands<depth> &operands) {
#pragma unroll
        for (int d = 0; d < depth; d++) {
#pragma unroll
            for (int j = 0; j < own_columns; j++) {
#pragma unroll
                for (int nth = 0; nth < own_rows; nth++) {
                    int i = j % 2 ? own_rows - 1 - nth : nth;
                    sums[i][j] = fma(operands.left[d][i], operands.right[d][j], sums[i][j]);
                }
            }
        }
    }

    template <int piece_rows>
    __device__ void put_piece(Wide *staging, int piece) const {
#pragma unroll
        for (int i = 0; i < piece_rows / 4; i++)
#pragma unroll
            for (int j = 0; j < own_columns; j++)
                staging[left.line(i) * staging_pitch(columns) + right.line(j)] = sums[piece * piece_rows / 4 + i][j];
    }

  private:
    // A lane's `count` lines of an operand. Where memory runs across the lines, it takes them in runs.
    template <class Operand, int lanes, int count>
    struct Lines {
        static constexpr int run = Operand::is_deep ? 1 : least(count, widest);
        unsigned first, lane;

        __device__ static unsigned distance(int i) { return i / run * lanes * run + i % run; }
        __device__ unsigned line(int i) const { return lane * run + distance(i); }

        template <int depth>
        __device__ void load(Wide (&values)[depth][count], const char *panel, unsigned at) const {
            constexpr int width = Operand::is_deep ? depth : run;
            unsigned own = Operand::place(first + line(0), 0);
#pragma unroll
            for (int d = 0; d < depth; d += Operand::is_deep ? depth : 1) {
#pragma unroll
                for (int i = 0; i < count; i += run) {
                    auto loaded =
                        run_at<Value, width>(panel + Operand::moved(own, Operand::place(distance(i), at + d)));
#pragma unroll
                    for (int e = 0; e < width; e++)
                        (Operand::is_deep ? values[e][i] : values[d][i + e]) = Wide(loaded[e]);
                }
            }
        }
    };

    Lines<Left, 4, own_rows> left;
    Lines<Right, 8, own_columns> right;
    Wide sums[own_rows][own_columns]{};
};
