// Brings a warp's items from global memory into a ring of its own in shared memory, several items ahead.
//
// A row's stretch comes as the aligned chunks of 16 bytes that cover it, with zeros after the row's end.

constexpr bool has_whole_stretches = block_weights(type) == stretch_weights || k.multiple_of % stretch_weights == 0;
constexpr bool is_skewed = stretch_bytes % 16 != 0 || !has_whole_stretches;
constexpr int chunks = ceil_div(stretch_bytes + (is_skewed ? 14 : 0), 16);
constexpr int row_pitch = 16 * (chunks | 1); // an odd count spreads the rows over the banks
constexpr int stage_bytes = item_rows * row_pitch, ring_bytes = stages * stage_bytes;

// A stretch in the ring, for a decoder.
struct RingBytes {
    const uint8_t *row;
    unsigned skew;

    __device__ float half(int offset) const {
        return widen_half<f16>(*reinterpret_cast<const uint16_t *>(row + skew + offset), false);
    }

    __device__ unsigned word(int offset, int index) const {
        unsigned start = skew + offset % 4;
        const unsigned *words = reinterpret_cast<const unsigned *>(row + (start & ~3u)) + index + offset / 4;
        return !is_skewed && start == 0 ? words[0] : __funnelshift_r(words[0], words[1], 8 * start);
    }

    __device__ unsigned word_of_four(int offset, int index) const {
        uint4 four = reinterpret_cast<const uint4 *>(row + offset)[index / 4];
        return bit_cast<Array<unsigned, 4>>(four)[index % 4];
    }
};

class Feed {
  public:
    __device__ Feed(const Place &place, const uint8_t *weight, uint8_t *ring)
        : place(place), ring(ring), start(weight + (place.first_row + first_row()) * row_bytes()) {}

    __device__ int items() const { return int(place.rounds) * items_per_round; }

    // Asks L2 for some items. The warps of one seat share that out by rows, since their stretches lie side by side.
    __device__ void announce(int first, int count) const {
        int strands = int(place.strands), end = int(least(first + count, items())) * item_rows;
#pragma unroll 1
        for (int i = first * item_rows + place.lane * strands + place.strand; i < end; i += warp_size * strands) {
            int row = unsigned(i) % (warp_tiles * tile_rows), round = unsigned(i) / (warp_tiles * tile_rows);
            int64_t offset = int64_t(round) * strands * stretch_bytes;
            if (first_row() + row < place.rows())
                prefetch_range(start + row * row_bytes() + offset,
                               least(row_bytes() - offset, strands * stretch_bytes));
        }
    }

    // The item's stage must be free.
    __device__ void request(unsigned item) const {
        int round = item / items_per_round, row = item % items_per_round * item_rows;
        if (item < items() && place.weights_in(round) > 0 && place.lane < rows_at_once * chunks) {
            int own_row = place.lane / chunks, chunk = place.lane % chunks * 16;
            int rows_left = place.rows() - first_row() - row - own_row;
            const uint8_t *from = start + (row + own_row) * row_bytes() + place.stretch(round) * stretch_bytes + chunk;
            uint8_t *to = stage(item) + own_row * row_pitch + chunk;
            unsigned first_skew = skew(round, own_row);
#pragma unroll
            for (int i = 0; i < item_rows; i += rows_at_once) {
                int skew = is_skewed ? (first_skew + i * unsigned(row_bytes()) % 16) % 16 : 0;
                int end = is_skewed ? int(clamp(skew + bytes_in(round) - chunk, 0, 16)) : 16;
                if (i + rows_at_once <= item_rows || i + own_row < item_rows)
                    copy(to + i * row_pitch, from + i * row_bytes() - skew, skew - chunk,
                         has_whole_clusters || i < rows_left ? end : 0);
            }
        }
        close_copies();
    }

    __device__ void wait_for_oldest() const {
        wait_for_copies<stages - 1>();
        __syncwarp();
    }

    __device__ RingBytes bytes(unsigned item, int row) const {
        return {stage(item) + row * row_pitch, skew(item / items_per_round, row % 8)};
    }

  private:
    static constexpr int rows_at_once = warp_size / chunks;
    const Place &place;
    uint8_t *ring;
    const uint8_t *start;

    __device__ int first_row() const { return place.seat * warp_tiles * tile_rows; }
    __device__ int64_t row_bytes() const { return row_bytes_for(place.k); }
    __device__ uint8_t *stage(unsigned item) const { return ring + item % stages * stage_bytes; }

    __device__ int bytes_in(int round) const {
        return has_whole_stretches ? stretch_bytes : place.weights_in(round) / 32 * int(block_bytes(type));
    }

    // Where in its first chunk a stretch begins. That repeats every eight rows.
    __device__ unsigned skew(int round, int row) const {
        return is_skewed ? (row * (unsigned(row_bytes()) % 16) + unsigned(place.stretch(round)) * stretch_bytes) % 16
                         : 0;
    }

    // Only the chunk's bytes from `begin` to `end` are sure to lie in the tensor.
    __device__ static void copy(uint8_t *to, const uint8_t *from, int begin, int end) {
        if constexpr (takes_vectors) {
            start_copy(to, from, end);
        } else {
            Array<uint16_t, 8> halves;
#pragma unroll
            for (int i = 0; i < 8; i++)
                halves[i] = 2 * i >= begin && 2 * i < end ? reinterpret_cast<const uint16_t *>(from)[i] : 0;
            *reinterpret_cast<uint4 *>(to) = bit_cast<uint4>(halves);
        }
    }
};
