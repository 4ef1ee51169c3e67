// What a norm adds up over a plane, and how two parts of a plane combine.

// A first-order and a second-order quantity for each of `size` planes, over `count` elements of each.
template <int size>
struct Tally {
    Wide count, first[size], second[size];
};

// The two numbers that a plane adds to its channel's: see over_batch.cuh.
struct alignas(2 * sizeof(Wide)) Terms {
    Wide first, second;
};

// A tally on its way to another block: pieces of 16 bytes, each with three of its words and a tag.
struct Letter {
    static constexpr int size = sizeof(Tally<1>) / 12;
    uint4 pieces[size];

    __device__ static Letter of(const Tally<1> &tally, unsigned tag) {
        auto words = bit_cast<Array<uint3, size>>(tally);
        Letter letter;
        for (int i = 0; i < size; i++)
            letter.pieces[i] = {words[i].x, words[i].y, words[i].z, tag};
        return letter;
    }

    __device__ bool tagged(unsigned tag) const { return pieces[0].w == tag && pieces[size - 1].w == tag; }

    __device__ Tally<1> tally() const {
        Array<uint3, size> words;
        for (int i = 0; i < size; i++)
            words[i] = {pieces[i].x, pieces[i].y, pieces[i].z};
        return bit_cast<Tally<1>>(words);
    }
};

// first: the mean. second: the sum of squared deviations from it.
//
// Parts merge by their means' distance (Chan, Golub and LeVeque), so a large mean costs no precision, and a constant
// plane has exactly its value and 0.
struct Moments {
    template <int size>
    __device__ static void merge(Tally<size> &tally, const Tally<size> &other) {
        Wide count = tally.count + other.count;
        Wide weight = tally.count == 0 ? 1 : other.count * reciprocal(count), pairs = tally.count * weight;
        tally.count = count;
#pragma unroll
        for (int i = 0; i < size; i++) {
            Wide distance = other.first[i] - tally.first[i];
            tally.first[i] = fma(distance, weight, tally.first[i]);
            tally.second[i] = fma(distance, distance * pairs, tally.second[i] + other.second[i]);
        }
    }

    // The biased variance. Only rounding can take the squares below 0.
    __device__ static Wide variance(const Tally<1> &total, int64_t elements) {
        return total.second[0] < 0 ? 0 : total.second[0] * reciprocal(Wide(greatest(elements, 1)));
    }
};

// How one thread finds the Moments of its elements: it sums their distances from a pivot, and the squares of those.
template <int size, bool in_stages>
class Deviations {
  public:
    // Before each few vectors, given the first. The pivot starts there and then follows the mean, so that an outlier
    // does not make the sums cancel. What rounding takes from its move stays in the sum, so no drift is lost.
    template <int width>
    __device__ void centre(const Array<Wide, width> &values) {
#pragma unroll
        for (int i = 0; i < size; i++) {
            Wide mean = count == 0 ? average(values, i) : fma(sum[i], reciprocal(count), pivot[i]);
            Wide moved = count == 0 ? 0 : mean - pivot[i], rest = fma(-count, moved, sum[i]);
            squares[i] = fma(-moved, sum[i] + rest, squares[i]);
            sum[i] = rest;
            pivot[i] = mean;
            if (in_stages) {
                earlier_squares[i] += squares[i];
                squares[i] = 0;
            }
        }
    }

    // One element for each plane, or, if there is only one plane, several of it.
    template <int width>
    __device__ void add(const Array<Wide, width> &values) {
        count += width / size;
#pragma unroll
        for (int i = 0; i < width; i++) {
            Wide deviation = values[i] - pivot[i % size];
            sum[i % size] += deviation;
            squares[i % size] = fma(deviation, deviation, squares[i % size]);
        }
    }

    __device__ Tally<size> moments() const {
        Tally<size> tally{count};
#pragma unroll
        for (int i = 0; i < size; i++) {
            Wide step = sum[i] * reciprocal(count == 0 ? 1 : count);
            tally.first[i] = pivot[i] + step;
            tally.second[i] = fma(-step, sum[i], squares[i]) + (in_stages ? earlier_squares[i] : 0);
        }
        return tally;
    }

  private:
    Wide count = 0, pivot[size]{}, sum[size]{}, squares[size]{}, earlier_squares[size]{};

    // Of one plane's values, and exact if they are all the same.
    template <int width>
    __device__ static Wide average(const Array<Wide, width> &values, int plane) {
        Wide rest = 0;
#pragma unroll
        for (int i = plane + size; i < width; i += size)
            rest += values[i] - values[plane];
        return size == width ? values[plane] : fma(rest, Wide(size) / width, values[plane]);
    }
};

// Two plain sums.
struct Sums {
    template <int size>
    __device__ static void merge(Tally<size> &tally, const Tally<size> &other) {
#pragma unroll
        for (int i = 0; i < size; i++) {
            tally.first[i] += other.first[i];
            tally.second[i] += other.second[i];
        }
    }
};

// `helpers` neighbouring lanes merge entries 0 to `entries` - 1 in a fixed order, and the first lane gets the result.
// read(index, entry) is false if that entry has yet to come. Whole warps must call it.
template <class Rule, int reads_at_once, class Read>
__device__ Tally<1> merge_entries(unsigned helpers, unsigned entries, Read read) {
    Tally<1> total{};
#pragma unroll 1
    for (unsigned turn = 0; turn < entries; turn += reads_at_once * helpers) {
        Tally<1> got[reads_at_once]{};
        for (bool complete = false; !complete;) {
            complete = true;
#pragma unroll
            for (unsigned i = 0, index = turn + threadIdx.x % helpers; i < reads_at_once; i++, index += helpers) {
                if (index < entries)
                    complete &= read(index, got[i]);
            }
        }
#pragma unroll
        for (int i = 1; i < reads_at_once; i++)
            Rule::merge(got[0], got[i]);
        if (turn > 0)
            Rule::merge(got[0], total);
        total = got[0];
    }
    for (unsigned mask = 1; mask < helpers && mask < entries; mask *= 2)
        Rule::merge(total, shuffle_xor(total, mask));
    return total;
}
