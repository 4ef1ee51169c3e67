// q4_k  f16 d, f16 dmin, 12 bytes of scales and minimums, 128 of nibbles
// q5_k  the same, with 32 bytes of fifth bits before the nibbles
//
//     weight = d * scale[group] * q - dmin * minimum[group]        for eight groups of 32
//
// Each 32 bytes of nibbles hold a group in their low halves and the next in their high halves. A group's fifth bits
// are that bit of each byte. Scales and minimums have six bits, and lie in three words:
//
//     scales of groups 0 to 3, under the top two bits of those of 4 to 7
//     the same of the minimums
//     the low nibbles of groups 4 to 7: the scale's under the minimum's
//
// A scale times a centred q has at most 11 bits, so the quads include it.

static_assert(block_bytes(q4_k) == 4 + 12 + 128 && block_bytes(q5_k) == 4 + 12 + 32 + 128);

template <class Bytes>
struct WithMinimums {
    static constexpr int steps_per_scale = 16;
    static constexpr float zero = type == q4_k ? 8 : 16, unit = 0x1p15f;

    Bytes bytes;
    int quarter;
    unsigned gains, centres, minimums; // each for this lane's two groups

    __device__ WithMinimums(Bytes bytes, int quarter) : bytes(bytes), quarter(quarter) {
        // Both become {scale, minimum, scale, minimum}.
        unsigned sixes = __byte_perm(bytes.word_of_four(0, 1), bytes.word_of_four(0, 2), quarter % 2 ? 0x7362 : 0x5140);
        unsigned lows =
            __byte_perm(bytes.word_of_four(0, 3), bytes.word_of_four(0, 3) >> 4, quarter % 2 ? 0x7362 : 0x5140);
        unsigned packed = quarter < 2 ? sixes : join_nibbles(lows, sixes >> 2);

        uint2 values = spread(packed, 63, both(0x1p24f / unit), 0);
        minimums = values.y;
        // A group without a minimum is not centred, so that its weights of 0 stay exact beside any activation.
        centres = least_halves(fma_halves(values.x, both(zero), 0), fma_halves(minimums, both(1024.f), 0));
        // q4_k leaves its high nibbles in place, 16 times too large.
        constexpr float rest = 0x1p24f / 1024;
        unsigned scales = fma_halves(values.x, both(1024.f), 0);
        gains = fma_halves(scales, round_pair<f16>(rest, type == q4_k ? rest / 16 : rest), 0);
    }

    __device__ float factor() const { return unit * widen_half<f16>(bytes.word_of_four(0, 0), false); }
    __device__ float minimum_factor() const { return unit * widen_half<f16>(bytes.word_of_four(0, 0), true); }
    __device__ float scale(int) const { return 1; }

    __device__ uint2 quad(int step) const {
        bool high = step >= 8;
        unsigned offset = both(centres ^ 0x80008000, high);
        unsigned nibbles = bytes.word_of_four(block_bytes(type) - 128 + 32 * quarter, step % 8);
        if (type == q4_k)
            return spread(nibbles, high ? 0xf0 : 0x0f, both(gains, high), offset);
        unsigned fifths = bytes.word_of_four(16, step % 8);
        fifths = __funnelshift_r(fifths, fifths, 28 + 2 * quarter + high); // the group's bit turns to bit 4
        return spread(join_nibbles(nibbles >> 4 * high, fifths), 31, both(gains, high), offset);
    }
};
