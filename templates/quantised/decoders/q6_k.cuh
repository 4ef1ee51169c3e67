// q6_k  128 bytes of nibbles, 64 of top bits, int8 scale[16], f16 d        weight = d * scale[i / 16] * (q - 32)
//
// Each half of the block has 64 bytes of nibbles, for 64 weights in their low halves and then 64 in their high halves,
// and 32 bytes of top bits, for 32 weights in each two bits.

static_assert(block_bytes(q6_k) == 128 + 64 + 16 + 2);

template <class Bytes>
struct SixBits {
    static constexpr int steps_per_scale = 1;
    Bytes bytes;
    int quarter;

    __device__ SixBits(Bytes bytes, int quarter) : bytes(bytes), quarter(quarter) {}

    __device__ float factor() const { return quad_unit * bytes.half(208); }
    __device__ float scale(int step) const { return int8_t(bytes.word(192, step / 4) >> step % 4 * 8); }

    __device__ uint2 quad(int step) const {
        int half = step / 8, group = step / 2 % 4;
        unsigned nibbles = bytes.word(64 * half + step % 4 * 16, quarter) >> group / 2 * 4;
        unsigned tops = bytes.word(128 + 32 * half + step % 2 * 16, quarter);
        return centred(join_nibbles(nibbles, group == 3 ? tops >> 2 : tops << (4 - 2 * group)), 6);
    }
};
