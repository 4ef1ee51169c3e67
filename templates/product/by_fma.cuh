// A warp's share of a tile by fused multiply-adds. Its lanes stand 4 down by 8 across, and each keeps a block of sums
// in registers.
template <int tile_rows, int tile_columns, int step_depth, int rows, int columns>
class ByFma {
  public:
    using Left = Panel<tile_rows, step_depth, left_is_deep, left_is_deep>;
    using Right = Panel<tile_columns, step_depth, right_is_deep, right_is_deep>;

    // Where the warp's share starts in the tile. Shared memory serves a wide load twice as fast if lanes 1 or 2 apart
    // ask for the same, hence the order of the lanes.
    __device__ ByFma(unsigned row, unsigned column)
        : left{row, threadIdx.x / 2 % 2 + threadIdx.x / 16 % 2 * 2}, right{column,
                                                                           threadIdx.x % 2 + threadIdx.x / 4 % 4 * 2} {}

    template <class Ring>
    __device__ void multiply(Ring &ring, int64_t depth) {
#pragma unroll 1
        for (; depth >= step_depth; depth -= step_depth) {
            ring.refill();
#pragma unroll unrolled_parts
            for (int at = 0; at < step_depth; at += widest)
                add<widest>(ring.stage(), at);
            ring.advance();
        }
        // Adding the zeros past the end would turn a sum of -0 into +0.
#pragma unroll 1
        for (int at = 0; at < int(depth); at++)
            add<1>(ring.stage(), at);
    }

    template <int piece_rows>
    __device__ void stage(Wide *staging, int piece) const {
#pragma unroll
        for (int i = 0; i < piece_rows / 4; i++)
#pragma unroll
            for (int j = 0; j < columns / 8; j++)
                staging[left.line(i) * staging_pitch(columns) + right.line(j)] = sums[piece * piece_rows / 4 + i][j];
    }

  private:
    static constexpr int widest = least(chunk_values, 4); // elements in one load
    static constexpr int unrolled_parts = clamp(2048 * 32 / (rows * columns * widest), 1, 8);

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

    Lines<Left, 4, rows / 4> left;
    Lines<Right, 8, columns / 8> right;
    Wide sums[rows / 4][columns / 8]{};

    // To and fro, so that each instruction shares an operand with the one before.
    template <int depth>
    __device__ void add(const char *stage, unsigned at) {
        Wide a[depth][rows / 4], b[depth][columns / 8];
        left.load(a, stage, at);
        right.load(b, stage + Left::bytes, at);
#pragma unroll
        for (int d = 0; d < depth; d++) {
#pragma unroll
            for (int i = 0; i < rows / 4; i++) {
#pragma unroll
                for (int turn = 0; turn < columns / 8; turn++) {
                    int j = i % 2 ? columns / 8 - 1 - turn : turn;
                    sums[i][j] = fma(a[d][i], b[d][j], sums[i][j]);
                }
            }
        }
    }
};
