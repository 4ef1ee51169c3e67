// A crew's results on their way to the copy engine, `box_rows` rows at a time through two buffers. The last `held` of
// a tile's boxes wait in registers, and leave one in each step of the next tile, while the tensor cores are busy.
//
// If the results have an addend, such as a residual, its boxes come in through the same buffers, two ahead.

// The maps of the output, and of the tensor that is added to it.
struct OutputMaps {
    const TensorMap &output, &addend;
};

template <int rows, int box_rows, int held_registers, bool has_addend>
class Outbox {
    static constexpr int out_bytes = size_of(out_dtype), box_words = box_rows * out_bytes / 8;
    static constexpr int boxes = rows / box_rows, held = least(boxes, held_registers / box_words);

  public:
    // By the whole crew, which has two `barriers`.
    __device__ Outbox(OutputMaps maps, Reuse reuse, char *buffers, PhaseBarrier *barriers, int warp)
        : maps(maps), reuse(reuse), buffers(buffers), barriers(barriers), crew(warp / 4), leads(warp % 4 == 0) {
        if (is_leader())
            prefetch_map(maps.output);
        if (has_addend) {
            if (is_leader())
                barriers[0].open(1), barriers[1].open(1), PhaseBarrier::publish();
            sync_warpgroup(crew);
        }
    }

    __device__ void begin_tile(int row, int column) {
        tile_row = row, tile_column = column;
        has_asked = false;
        if (has_addend && is_leader())
#pragma unroll 1
            for (int part = 2 * strips; part < boxes * strips; part++)
                prefetch_box(box_of(maps.addend, row + part / strips * box_rows, column, part % strips));
    }

    // Once in each step.
    __device__ void advance() {
        if (next_bit != 1 << held)
            send_next();
        else
            ask_for_first();
    }

    // `result(sum, half, addend)` is what to store for a sum of the lane's first column (0) or its second.
    template <class Result>
    __device__ void take(float (&sums)[rows / 8][4], Result result) {
        flush();
        ask_for_first();
        next_row = tile_row, next_column = tile_column;
#pragma unroll
        for (int box = 0; box < boxes; box++) {
            Words words = has_addend ? receive() : Words{};
#pragma unroll
            for (int i = 0; i < box_rows / 2; i += 2) {
                float *pair = &sums[box * box_rows / 8 + i / 4][i % 4];
                float low = result(pair[0], i / 2 % 2, value(words, i)),
                      high = result(pair[1], i / 2 % 2, value(words, i + 1));
                if constexpr (has_addend) // ptxas may round them much later, and until then they need a home
                    pair[0] = low, pair[1] = high;
                if constexpr (out_dtype == f32)
                    words[i] = __float_as_uint(low), words[i + 1] = __float_as_uint(high);
                else
                    words[i / 2] = round_pair<out_dtype>(low, high);
            }
            if (box < boxes - held) {
                write(words);
                send();
            } else {
                waiting[box - (boxes - held)] = words;
                if (has_addend)
                    meet(), buffer ^= 1;
            }
            if (has_addend && box + 2 < boxes)
                ask_for(box + 2, buffer ^ 1);
        }
        next_bit = 1;
    }

    __device__ void close() {
        flush();
        if (is_leader())
            wait_for_box_stores();
    }

  private:
    using Words = Array<unsigned, box_words>;
    static constexpr int strip_bytes = box_rows * row_bytes, strips = out_bytes / 2;

    OutputMaps maps;
    Reuse reuse;
    char *buffers;
    PhaseBarrier *barriers;
    int crew;
    bool leads; // this is the crew's first warp

    int tile_row, tile_column;     // of the tile that is being multiplied
    int next_row, next_column;     // of the next box to leave
    unsigned next_bit = 1 << held; // a bit for its place in `waiting`, which an index would move to memory
    unsigned buffer = 0, parities = 0;
    bool has_asked;
    Words waiting[greatest(held, 1)];

    __device__ bool is_leader() const { return leads && is_elected(); }
    __device__ char *strip_at(unsigned buffer, unsigned strip) const {
        return buffers + (buffer * strips + strip) * strip_bytes;
    }

    __device__ Box box_of(const TensorMap &map, int row, int column, int strip) const {
        return {map, row, column + strip * row_bytes / out_bytes, policy_for(reuse)};
    }

    __device__ static float value(const Words &words, int i) {
        if constexpr (out_dtype == f32)
            return __uint_as_float(words[i]);
        else
            return widen_half<out_dtype>(words[i / 2], i % 2);
    }

    // ---- Between registers and the buffer, which has a swizzle of 128 bytes ----

    // Of word `i`; with 16-bit elements, of the lane's row of the four matrices from that word on.
    __device__ char *place(int i) const {
        unsigned lane = threadIdx.x % warp_size, first = threadIdx.x / warp_size % 4 * 16;
        unsigned row = out_dtype == f32 ? lane % 4 * 2 + i % 2 : lane / 16 * 8 + lane % 8;
        unsigned byte = (first + (out_dtype == f32 ? lane / 4 + i / 2 % 2 * 8 : lane / 8 % 2 * 8)) * out_bytes;
        return strip_at(buffer, byte / row_bytes) + row * row_bytes + (byte % row_bytes ^ row % 8 * 16) +
               i / 4 * (32 / out_bytes) * row_bytes;
    }

    __device__ void write(const Words &words) const {
#pragma unroll
        for (int i = 0; i < box_words; i += out_dtype == f32 ? 1 : 4) {
            if constexpr (out_dtype == f32)
                *reinterpret_cast<unsigned *>(place(i)) = words[i];
            else
                store_transposed(place(i), {words[i], words[i + 1], words[i + 2], words[i + 3]});
        }
    }

    __device__ Words receive() {
        barriers[buffer].wait(parities >> buffer & 1);
        parities ^= 1 << buffer;
        Words words;
#pragma unroll
        for (int i = 0; i < box_words; i += out_dtype == f32 ? 1 : 4) {
            if constexpr (out_dtype == f32) {
                words[i] = *reinterpret_cast<const unsigned *>(place(i));
            } else {
                uint4 four = load_transposed(place(i));
                words[i] = four.x, words[i + 1] = four.y, words[i + 2] = four.z, words[i + 3] = four.w;
            }
        }
        return words;
    }

    // ---- Between the buffers and global memory ----

    // After it, the crew is done with this buffer, and the copy engine with the other.
    __device__ void meet() const {
        publish_box();
        if (is_leader())
            wait_for_box_stores();
        sync_warpgroup(crew);
    }

    __device__ void send() {
        meet();
        if (is_leader())
#pragma unroll
            for (int strip = 0; strip < strips; strip++)
                start_box_store(box_of(maps.output, next_row, next_column, strip), strip_at(buffer, strip));
        next_row += box_rows;
        buffer ^= 1;
    }

    __device__ void send_next() {
#pragma unroll
        for (int i = 0; i < held; i++)
            if (next_bit & 1 << i)
                write(waiting[i]);
        send();
        next_bit *= 2;
    }

    __device__ void flush() {
#pragma unroll 1
        while (next_bit != 1 << held)
            send_next();
    }

    __device__ void ask_for(int box, unsigned into) const {
        if (!is_leader())
            return;
        wait_for_box_stores();
        barriers[into].arrive_and_expect(strips * strip_bytes);
#pragma unroll
        for (int strip = 0; strip < strips; strip++)
            start_box_load(strip_at(into, strip), box_of(maps.addend, tile_row + box * box_rows, tile_column, strip),
                           barriers[into]);
    }

    __device__ void ask_for_first() {
        if (!has_addend || has_asked)
            return;
        has_asked = true;
        ask_for(0, buffer);
        if (boxes > 1)
            ask_for(1, buffer ^ 1);
    }
};
