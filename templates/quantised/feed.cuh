// Brings a warp's items from global memory into a ring of its own in shared memory, `stages` items ahead. Zeros follow
// the end of a row.

constexpr int ring_bytes = stages * stage_bytes;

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
        : place(place), ring(ring), own_row(place.lane / chunks), chunk(place.lane % chunks * 16),
          start(weight + (place.first_row + place.seat * warp_rows) * row_bytes()) {}

    // Asks L2 for as many bytes as `lead` items have. The warps of one seat share out the start of its rows.
    __device__ void announce() const {
        constexpr int piece = lead * tile_rows * stretch_bytes;
        int64_t left = least(own_rows(), warp_rows) * row_bytes() - place.strand * piece;
        if (lead > 0 && place.lane == 0 && left > 0)
            prefetch_range(start + place.strand * piece, least(left, piece));
    }

    // Starts the next item on its way. It takes the place of the oldest, which must have been read.
    __device__ void request() {
        if (place.has_stretch(round) && own_row < rows_at_once)
            takes_vectors && !splits_last_chunk() ? copy_item<true>() : copy_item<false>();
        close_copies();
        stage = stage + stage_bytes == ring_bytes ? 0 : stage + stage_bytes;
        row = row + tile_rows == warp_rows ? 0 : row + tile_rows;
        round += row == 0;
    }

    __device__ void wait_for_oldest() const {
        wait_for_copies<stages - 1>();
        __syncwarp();
    }

    // A row of the oldest item, which belongs to this round.
    __device__ RingBytes bytes(int round, int row) const {
        return {ring + stage + row * row_pitch, skew(round, row % 8)};
    }

  private:
    static constexpr int rows_at_once = warp_size / chunks;
    const Place &place;
    uint8_t *ring;
    int own_row, chunk; // what this lane copies first of each item
    const uint8_t *start;
    int round = 0, row = 0, stage = 0; // of the next request

    __device__ int64_t row_bytes() const { return row_bytes_for(place.k); }
    __device__ int own_rows() const { return place.rows() - place.seat * warp_rows; }

    // Where in its first chunk a stretch begins. That repeats every eight rows.
    __device__ unsigned skew(int round, int row) const {
        return is_skewed ? (row * (unsigned(row_bytes()) % 16) + unsigned(place.stretch(round)) * stretch_bytes) % 16
                         : 0;
    }

    // Whether the item has the end of a tensor that does not fill its last chunk.
    __device__ bool splits_last_chunk() const {
        int64_t rows_left = place.n - place.first_row - place.seat * warp_rows - row;
        return is_skewed && place.n * row_bytes() % 16 != 0 && rows_left > 0 && rows_left <= tile_rows &&
               (place.stretch(round) + 1) * int64_t(stretch_weights) >= place.k;
    }

    template <bool by_chunks>
    __device__ void copy_item() const {
        const uint8_t *first = start + own_row * row_bytes() + int64_t(place.strand) * stretch_bytes + chunk;
        const uint8_t *from = first + row * row_bytes() + int64_t(round) * (int(place.strands) * stretch_bytes);
        uint8_t *to = ring + own_row * row_pitch + chunk + stage;
        int bytes = has_whole_stretches ? stretch_bytes : place.weights_in(round) / 32 * int(block_bytes(type));
#pragma unroll(by_chunks == takes_vectors ? tile_rows : 1)
        for (int i = 0; i < tile_rows; i += rows_at_once) {
            int skew = is_skewed ? (this->skew(round, own_row) + i * unsigned(row_bytes()) % 16) % 16 : 0;
            int end = is_skewed ? min(max(skew + bytes - chunk, 0), 16) : 16;
            if (i + rows_at_once <= tile_rows || i + own_row < tile_rows)
                copy<by_chunks>(to + i * row_pitch, from + i * row_bytes() - skew, skew - chunk,
                                has_whole_clusters || i < own_rows() - own_row - row ? end : 0);
        }
    }

    // Only the chunk's bytes from `begin` to `end` are sure to lie in the tensor.
    template <bool by_chunks>
    __device__ static void copy(uint8_t *to, const uint8_t *from, int begin, int end) {
        if constexpr (by_chunks) {
            start_copy<bool(through_l1)>(to, from, end);
        } else {
            Array<uint16_t, 8> halves;
#pragma unroll
            for (int i = 0; i < 8; i++)
                halves[i] = 2 * i >= begin && 2 * i < end ? reinterpret_cast<const uint16_t *>(from)[i] : 0;
            *reinterpret_cast<uint4 *>(to) = bit_cast<uint4>(halves);
        }
    }
};
