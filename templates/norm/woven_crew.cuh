// Woven slabs, and the block that works on one, in place of crew.cuh.
//
// A row is a run of each of the slab's planes, cut into vectors with no regard to where one run ends. If that takes all
// channels, the slab is flat, and a row goes on through as many runs as make whole vectors. A thread keeps to its
// column, so each element of its vectors keeps to a plane.

constexpr int most_planes = is_fixed.channels && usual.channels <= threads ? bit_ceil(usual.channels) : 128;
constexpr int least_lanes = threads;

inline auto require_short_runs(View view) {
    require(!one_run, "each plane is a single run");
    require(one_instance || view.runs * period_of(view) >= 8192, "an instance is too small to occupy a block");
    require(view.length <= longest_short_run, "spatial={spatial} is too long a run to share a row with others");
}

constexpr bool is_flat(View view) {
    bool fits = view.channels <= most_planes && in_whole_vectors(period_of(view), width) <= threads * width;
    return fits && (period_of(view) * element_bytes % 128 != 0);
}

// Rows have at least 128 bytes. More, if there are few of them, gives each thread more than an item.
constexpr int64_t planes_of_row(View view) {
    int64_t length = clamp(view.length, 1, longest_short_run), fewest = in_whole_vectors(length, width) / length;
    int64_t busy =
        least(batch * threads * width / greatest(size_of_plane(view), 1), view.channels / target.multiprocessors);
    int64_t wanted = greatest(bit_ceil(ceil_div(128 / element_bytes, length)), bit_floor(busy));
    return greatest(least(least(wanted, most_planes), bit_floor(threads * width / length)), fewest);
}

constexpr bool cut_is_fixed = plane_is_fixed && is_fixed.channels;

constexpr Cut cut_of(View view) {
    int64_t planes = is_flat(view) ? view.channels : least(planes_of_row(view), view.channels);
    int64_t row_elements = greatest(in_whole_vectors(planes * view.length, width), width);
    int64_t rows = is_flat(view) ? ceil_div(view.runs, row_elements / greatest(period_of(view), 1)) : view.runs;
    return {planes, row_elements / width, greatest(rows, 1)};
}

struct Scratch {
    Wide count[threads];
    Terms by_element[width][threads];
    Tally<1> by_worker[threads];
    Wide broadcast[most_planes * 3];
};

class Crew {
  public:
    static constexpr int planes = width;
    static constexpr unsigned lanes = threads;

    const unsigned lane, slab_planes, slab_columns;
    const unsigned helpers, duty; // as in crew.cuh

    template <class Geometry>
    __device__ Crew(const Geometry &geometry, Scratch &scratch)
        : lane(threadIdx.x), slab_planes(geometry.slab_planes), slab_columns(geometry.slab_columns),
          helpers(least(threads >> bits_for(slab_planes), warp_size)), duty(lane / helpers),
          length(geometry.sizes.view().length), scratch(scratch) {}

    __device__ bool owns() const { return duty < slab_planes && lane % helpers == 0; }
    // Alike for a whole warp.
    __device__ bool helps() const { return (lane - lane % warp_size) / helpers < slab_planes; }

    __device__ unsigned plane_of(int element) const { return (lane * width + element) / length % slab_planes; }

    // The result means something only in a plane's owner.
    template <class Rule>
    __device__ Tally<1> reduce(const Tally<planes> &tally) {
        scratch.count[lane] = tally.count;
#pragma unroll
        for (int i = 0; i < width; i++)
            scratch.by_element[i][lane] = {tally.first[i], tally.second[i]};
        __syncthreads();
        unsigned workers = threads / slab_planes; // for each plane
        if (lane < workers * slab_planes)
            scratch.by_worker[lane] = merge_elements<Rule>(lane % slab_planes, lane / slab_planes, workers);
        __syncthreads();
        if (!helps())
            return {};
        return merge_entries<Rule, 2>(helpers, workers, [&](unsigned worker, Tally<1> &entry) {
            if (duty < slab_planes)
                entry = scratch.by_worker[worker * slab_planes + duty];
            return true;
        });
    }

    // Gives each thread the owners' values for its planes. Calls alternate with those of `reduce`.
    template <class T>
    __device__ Array<T, planes> broadcast(const T &from_owner) {
        static_assert(sizeof(T) <= 3 * sizeof(Wide));
        T *table = reinterpret_cast<T *>(scratch.broadcast);
        if (owns())
            table[duty] = from_owner;
        __syncthreads();
        Array<T, planes> values;
#pragma unroll
        for (int i = 0; i < planes; i++)
            values[i] = table[plane_of(i)];
        return values;
    }

  private:
    const unsigned length;
    Scratch &scratch;

    __device__ static int bits_for(unsigned count) { return 32 - __clz(count - 1); } // log2, rounded up

    // Of all elements that the block's threads hold of a plane, each `step`th from the `first`.
    template <class Rule>
    __device__ Tally<1> merge_elements(unsigned plane, unsigned first, unsigned step) const {
        unsigned elements = threads / slab_columns * slab_columns * width / slab_planes;
        Tally<1> total{};
        for (unsigned i = first; i < elements; i += step) {
            unsigned at = (i / length * slab_planes + plane) * length + i % length;
            Terms terms = scratch.by_element[at % width][at / width];
            Rule::merge(total, Tally<1>{scratch.count[at / width], {terms.first}, {terms.second}});
        }
        return total;
    }
};
