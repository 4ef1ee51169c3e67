// An engine: a warp's share of a tile on the tensor cores of sm_80. A part has one instruction's depth.
template <int tile_rows, int tile_columns, int step_depth, int rows, int columns>
class ByMma {
    static constexpr int slabs = columns / 16, groups = rows / 8, pairs = (groups + 1) / 2;
    static constexpr int across_spread = dtype == f32 ? 2 : 1;

  public:
    using Left = Panel<tile_rows, step_depth, left_is_deep, left_is_deep ? 1 : across_spread>;
    using Right = Panel<tile_columns, step_depth, right_is_deep, right_is_deep ? 1 : across_spread>;

    static constexpr int part_depth = 2 * chunk_values, step_parts = step_depth / part_depth;
    struct Part {
        uint4 left[pairs], right[slabs];
    };

    // Where the warp's share starts in the tile.
    __device__ ByMma(unsigned row, unsigned column) : row(row), column(column) {}

    template <class Ring>
    __device__ void multiply(Ring &ring, uint64_t depth) {
        multiply_steps(ring, *this, (depth + step_depth - 1) / step_depth);
    }

    __device__ void load(Part &part, const char *stage, unsigned depth) const {
#pragma unroll
        for (int slab = 0; slab < slabs; slab++)
            part.right[slab] = load_lines<Right, false>(stage + Left::bytes, 16 * slab, depth);
#pragma unroll
        for (int pair = 0; pair < pairs; pair++)
            part.left[pair] = load_lines<Left, true>(stage, 16 * pair, depth);
    }

    // To and fro, so that each instruction shares an operand with the one before.
    __device__ void add(const Part &part) {
#pragma unroll
        for (int group = 0; group < groups; group++) {
            uint4 pair = rounded(part.left[group / 2]);
#pragma unroll
            for (int i = 0; i < slabs; i++) {
                int slab = group % 2 ? slabs - 1 - i : i;
                multiply_add<dtype>(sums[slab][group], rounded(part.right[slab]),
                                    group % 2 ? uint2{pair.z, pair.w} : uint2{pair.x, pair.y});
            }
        }
    }

    template <int piece_rows>
    __device__ void put_piece(Wide *staging, int piece) const {
#pragma unroll
        for (int slab = 0; slab < slabs; slab++)
            put_groups<piece_rows / 8, staging_pitch(columns)>(staging + 16 * slab, sums[slab], piece * piece_rows / 8);
    }

  private:
    unsigned row, column;
    float sums[slabs][groups][4]{};

    // 16 lines of one part, from `line` on in the warp's share: four matrices of 8 lines and one chunk, in the order
    // that the instruction wants.
    template <class Operand, bool is_left>
    __device__ uint4 load_lines(const char *panel, unsigned line, unsigned depth) const {
        auto line_of = [](unsigned matrix) { return !is_left ? matrix % 2 * 8 : groups > 1 ? matrix / 2 * 8 : 0; };
        auto depth_of = [](unsigned matrix) { return (is_left ? matrix % 2 : matrix / 2) * chunk_values; };
        unsigned lane = threadIdx.x % warp_size, first = is_left ? row : column, by = Operand::place(line, depth);
        if constexpr (Operand::is_deep) {
            unsigned own = Operand::place(first + line_of(lane / 8) + lane % 8, depth_of(lane / 8));
            return load_matrices(panel + Operand::moved(own, by));
        } else if constexpr (value_bytes == 2) {
            unsigned own = Operand::place(first + line_of(lane / 8), depth_of(lane / 8) + lane % 8);
            return load_transposed(panel + Operand::moved(own, by));
        } else {
            unsigned own = Operand::place(first + lane / 4, lane % 4);
            auto word = [=](unsigned matrix) {
                return run_at<unsigned, 1>(
                    panel + Operand::moved(own, by ^ Operand::place(line_of(matrix), depth_of(matrix))))[0];
            };
            return {word(0), word(1), word(2), word(3)};
        }
    }

    __device__ static uint4 rounded(uint4 words) {
        if constexpr (dtype == f32)
            return round_to_tf32(words);
        else
            return words;
    }
};
