// A team's activations for one stretch, in shared memory, as the tensor cores want their right operand.
//
// Each sample's 256 are scaled by a power of two, so that the largest is near the top of f16's range, and rounded to
// f16. For f32, what that loses is rounded to f16 too, and takes a second column, so 22 bits remain. Only what lies
// under 2^-34 of the largest is lost besides.

class Columns {
  public:
    static constexpr int count = batch * parts, bytes = columns_of(cut) * column_pitch;

    __device__ Columns(const Place &place, const Value *x, uint8_t *memory)
        : place(place), x(x + place.first_sample * place.k), memory(memory) {}

    // ---- Filling. The team's warps take the samples in turn, and hold a few in registers ahead of time. ----

    __device__ void request(int round, int first = 0) {
#pragma unroll
        for (int i = 0; i < 2 * held; i++) {
            int sample = sample_at(first + i / 2), weight = first_weight(place.lane, i % 2);
            bool wanted = sample < batch && place.has_sample(sample) && place.has_stretch(round) &&
                          (has_whole_stretches || weight < place.weights_in(round));
            quads[i / 2][i % 2] =
                load(x + sample * place.k + int64_t(place.stretch(round)) * stretch_weights + weight, wanted);
        }
    }

    // The round must have been requested, and the next one then is.
    __device__ void fill(int round) {
#pragma unroll 1
        for (int first = 0; first < share; first += held) {
#pragma unroll
            for (int i = 0; i < held; i++)
                convert(sample_at(first + i), quads[i]);
            bool is_last = first + held >= share;
            request(round + is_last, is_last ? 0 : first + held);
        }
        if constexpr (crew == 4)
            publish_operand();
    }

    // ---- Reading: this lane's share of a group of eight columns ----

    __device__ uint4 pair(int group, int pair) const {
        unsigned offset = offset_of(pair_number(0, place.quarter())) + offset_of(pair_number(pair, 0));
        return slot(own_column(group), offset);
    }

    // All groups for one step, for a crew of four.
    __device__ SharedOperand step(int step) const {
        return SharedOperand(memory, piece(0, 1), 8 * column_pitch).moved(piece(step / 2, step % 2 * 2));
    }

    // For the minimums: the sum of each group of 32, also in two parts. With two columns each has one of them, and
    // otherwise there are two turns.
    __device__ unsigned sums(int group, int turn) const { return note(own_column(group), place.quarter()).sums[turn]; }

    // What undoes the scaling of the `i`-th sample whose products this lane gets.
    __device__ float unit(int group, int i) const {
        return note(int(least(8 * group + 2 * place.quarter() + i, count - parts)), 0).unit;
    }

  private:
    static constexpr int share = ceil_div(batch, seats), held = ceil_div(share, ceil_div(share, most_held));
    static constexpr unsigned top = has_minimums ? 9 : 14; // the largest's exponent, with room for a sum of 32
    using Quad = Vector<dtype, 4>;
    struct Note {
        unsigned sums[2];
        float unit;
    };

    const Place &place;
    const Value *x;
    uint8_t *memory;
    Quad quads[held][2];

    // A note follows every eight pairs of a column, which also spreads them over the banks.
    __device__ uint4 &slot(int column, unsigned offset) const {
        return *reinterpret_cast<uint4 *>(memory + column * column_pitch + offset);
    }
    __device__ static unsigned offset_of(unsigned number) { return 16 * (number + number / 8); }

    // For a crew, what lies between two notes is a piece: one word of one pair, for eight columns of four quarters.
    static constexpr unsigned piece(int pair, int word) { return 144 * (8 * word + pair); }

    __device__ void write(unsigned column, const Array<unsigned, 4> &words) const {
        if constexpr (crew == 4) {
            uint8_t *first = memory + column / 8 * 8 * column_pitch + column % 8 * 16 + quarter_of(place.lane) * 4;
#pragma unroll
            for (int i = 0; i < 4; i++)
                *reinterpret_cast<unsigned *>(first + piece(pair_of(place.lane), i)) = words[i];
        } else {
            slot(column, offset_of(place.lane)) = bit_cast<uint4>(words);
        }
    }

    __device__ Note &note(int column, int quarter) const {
        return *reinterpret_cast<Note *>(memory + column * column_pitch + 144 * quarter + 128);
    }

    __device__ int sample_at(int turn) const { return turn * seats + place.seat; }
    __device__ int own_column(int group) const {
        return 8 * group + 8 <= count ? 8 * group + place.octant() : int(least(8 * group + place.octant(), count - 1));
    }

    __device__ static Quad load(const Value *address, bool wanted) {
        Quad quad{};
        if constexpr (takes_vectors)
            quad.load(address, wanted);
        else if (wanted)
            quad = bit_cast<Quad>(Array<Value, 4>{{address[0], address[1], address[2], address[3]}});
        return quad;
    }

    // An infinity or a NaN becomes a NaN, or stays as it is.
    __device__ void convert(int sample, const Quad (&given)[2]) const {
        Array<float, 4> values[2] = {given[0].widen(), given[1].widen()};
        float largest = 0;
#pragma unroll
        for (int i = 0; i < 8; i++)
            largest = fmaxf(largest, fabsf(values[i / 4][i % 4]));
        unsigned exponent = max(warp_maximum(__float_as_uint(largest)) & 0x7f800000, (top + 1) << 23);
        float gain = __uint_as_float(((254 + top) << 23) - exponent), sum = 0;

        Array<unsigned, 4> high, low;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float first = gain * values[i / 2][i % 2], second = gain * values[i / 2][i % 2 + 2];
            high[i] = round_pair<f16>(first, second);
            low[i] = round_pair<f16>(first - widen_half<f16>(high[i], false), second - widen_half<f16>(high[i], true));
            sum += first + second;
        }
        if (has_minimums) {
            sum += shuffle_xor(sum, 1);
            sum += shuffle_xor(sum, 2);
        }

        if (batch % (held * seats) != 0 && sample >= batch)
            return;
        write(parts * sample, high);
        if (parts == 2)
            write(parts * sample + 1, low);
        if (place.lane == 0)
            note(parts * sample, 0).unit = __uint_as_float(exponent - (top << 23));
        if (int part = place.quarter(); has_minimums && part < 2) {
            float rounded = __half2float(__float2half_rn(sum));
            unsigned &word = note(parts * sample + part % parts, place.lane / 8).sums[part / parts];
            reinterpret_cast<__half *>(&word)[place.octant() % 2] =
                __float2half_rn(part == 0 ? rounded : sum - rounded);
        }
    }
};
