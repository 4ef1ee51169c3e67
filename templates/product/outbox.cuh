// A crew's results on their way to the copy engine, `box_rows` rows at a time through two buffers. The last `held` of
// a tile's boxes wait in registers, and leave one in each step of the next tile, while the tensor cores are busy.
template <int rows, int box_rows, int held_registers>
class Outbox {
    static constexpr int out_bytes = size_of(out_dtype), box_words = box_rows * out_bytes / 8;
    static constexpr int boxes = rows / box_rows, held = least(boxes, held_registers / box_words);

  public:
    __device__ Outbox(const TensorMap &map, Reuse reuse, char *buffers, int crew, bool leads)
        : map(map), reuse(reuse), buffers(buffers), crew(crew), leads(leads) {}

    // `result(sum, half)` is what to store for a sum of the lane's first column (0) or its second.
    template <class Result>
    __device__ void take(const float (&sums)[rows / 8][4], int row, int column, Result result) {
        flush();
        next_row = row;
        first_column = column;
#pragma unroll
        for (int box = 0; box < boxes; box++) {
            Words words;
#pragma unroll
            for (int i = 0; i < box_rows / 2; i += 2) {
                const float *pair = &sums[box * box_rows / 8 + i / 4][i % 4];
                float low = result(pair[0], i / 2 % 2), high = result(pair[1], i / 2 % 2);
                if constexpr (out_dtype == f32)
                    words[i] = __float_as_uint(low), words[i + 1] = __float_as_uint(high);
                else
                    words[i / 2] = round_pair<out_dtype>(low, high);
            }
            if (box < boxes - held)
                send(words);
            else
                waiting[box - (boxes - held)] = words;
        }
        next_bit = 1;
    }

    __device__ void send_next() {
        if (next_bit == 1 << held)
            return;
#pragma unroll
        for (int i = 0; i < held; i++)
            if (next_bit & 1 << i)
                write(waiting[i]);
        hand_over();
        next_bit *= 2;
    }

    __device__ void close() {
        flush();
        if (leads && is_elected())
            wait_for_box_stores();
    }

  private:
    using Words = Array<unsigned, box_words>;
    static constexpr int strip_bytes = box_rows * row_bytes, strips = out_bytes / 2;

    const TensorMap &map;
    Reuse reuse;
    char *buffers;
    int crew;
    bool leads; // this is the crew's first warp
    int next_row = 0, first_column = 0;
    unsigned next_bit = 1 << held; // a bit for the next box to leave: an index would move `waiting` to memory
    int buffer = 0;
    Words waiting[greatest(held, 1)];

    __device__ void flush() {
#pragma unroll 1
        while (next_bit != 1 << held)
            send_next();
    }

    // As the copy engine wants it with a swizzle of 128 bytes.
    __device__ char *place(unsigned row, unsigned column) const {
        unsigned byte = column * out_bytes;
        return buffers + buffer + byte / row_bytes * strip_bytes + row * row_bytes + (byte % row_bytes ^ row % 8 * 16);
    }

    __device__ void write(const Words &words) const {
        unsigned lane = threadIdx.x % warp_size, column = threadIdx.x / warp_size % 4 * 16;
#pragma unroll
        for (int i = 0; i < box_words; i += out_dtype == f32 ? 1 : 4) {
            if constexpr (out_dtype == f32)
                *reinterpret_cast<unsigned *>(place(lane % 4 * 2 + i % 2, column + lane / 4 + i / 2 % 2 * 8) +
                                              i / 4 * 8 * row_bytes) = words[i];
            else
                store_transposed(place(lane / 16 * 8 + lane % 8, column + lane / 8 % 2 * 8) + 4 * i * row_bytes,
                                 {words[i], words[i + 1], words[i + 2], words[i + 3]});
        }
    }

    // The one barrier also tells the crew that the other buffer is free again.
    __device__ void hand_over() {
        publish_box();
        if (leads && is_elected())
            wait_for_box_stores();
        sync_warpgroup(crew);
        if (leads && is_elected())
#pragma unroll
            for (int strip = 0; strip < strips; strip++)
                start_box_store({map, next_row, first_column + strip * row_bytes / out_bytes, policy_for(reuse)},
                                buffers + buffer + strip * strip_bytes);
        next_row += box_rows;
        buffer ^= strips * strip_bytes;
    }

    __device__ void send(const Words &words) {
        write(words);
        hand_over();
    }
};
