// q8_0  f16 d, int8 q[32]                                weight = d * q
// q4_0  f16 d, 16 bytes of nibbles                       weight = d * (q - 8)
// q5_0  f16 d, 32 fifth bits, 16 bytes of nibbles        weight = d * (q - 16)
//
// Byte i of the nibbles has weight i in its low half and weight i + 16 in its high half.

static_assert(block_bytes(q8_0) == 2 + 32 && block_bytes(q4_0) == 2 + 16 && block_bytes(q5_0) == 2 + 4 + 16);

template <class Bytes>
struct BlocksOf32 {
    static constexpr int steps_per_scale = 2, size = block_bytes(type);
    Bytes bytes;
    int quarter;

    __device__ BlocksOf32(Bytes bytes, int quarter) : bytes(bytes), quarter(quarter) {}

    __device__ float factor() const { return quad_unit; }
    __device__ float scale(int step) const { return bytes.half(step / 2 * size); }

    __device__ uint2 quad(int step) const {
        int block = step / 2 * size, half = step % 2;
        if (type == q8_0)
            return centred(bytes.word(block + 2 + 16 * half, quarter) ^ 0x80808080, 8);
        unsigned nibbles = bytes.word(block + size - 16, quarter) >> 4 * half;
        if (type == q4_0)
            return centred(nibbles, 4);
        unsigned fifth_bits = bytes.word(block + 2, 0) >> 4 * quarter >> 16 * half & 15;
        return centred(join_nibbles(nibbles, fifth_bits * 0x02040810), 5); // bit i goes to bit 4 of byte i
    }
};
