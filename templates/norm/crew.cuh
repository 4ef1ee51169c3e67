// The `lanes` threads of one block that work on one slab: how their tallies become one for each plane, and how all of
// them learn what was made of it.

constexpr int most_planes = planes_in(columns, width); // of a slab

static_assert(width == bit_floor(width) && width <= full_width, "width must be a power of two, of at most 16 bytes");
static_assert(columns == bit_floor(columns), "row_bytes must be a power of two");
static_assert(threads == bit_floor(threads) && threads >= greatest(warp_size, most_planes),
              "threads must be a power of two, and at least a warp and one for each plane of a slab");

constexpr bool cut_is_fixed = true;
constexpr Cut cut_of(View view) { return {most_planes, columns, slab_rows(view, width)}; }

struct Scratch {
    Tally<1> by_warp[most_planes][threads / warp_size + 1]; // the spare entry spreads the planes over the banks
    Wide broadcast[threads / greatest(least_lanes, warp_size) * most_planes * 3];
};

class Crew {
  public:
    static constexpr int planes = planar ? 1 : width; // that one thread holds parts of
    static constexpr unsigned slab_planes = most_planes, slab_columns = columns;

    const unsigned lanes, lane;
    const unsigned helpers; // the neighbouring threads that merge one plane's entries
    const unsigned duty;    // the plane that this thread helps with; `most_planes` or more for none

    template <class Geometry>
    __device__ Crew(const Geometry &geometry, Scratch &scratch)
        : lanes(geometry.lanes), lane(threadIdx.x & (lanes - 1)), helpers(least(lanes / most_planes, warp_size)),
          duty(lane / helpers), scratch(scratch) {}

    __device__ bool helps() const { return duty < most_planes; } // alike for a whole warp
    __device__ bool owns() const { return helps() && lane % helpers == 0; }

    __device__ unsigned plane_of(int element) const { return lane % columns * planes + element; } // of its vectors

    // The result means something only in a plane's owner.
    template <class Rule>
    __device__ Tally<1> reduce(const Tally<planes> &tally) {
        Tally<1> total = fold_warp<Rule, warp_size / 2>(tally, plane_of(0));
        if (within_warp())
            return total;
        __syncthreads();
        if (!helps())
            return total;
        return merge_entries<Rule, 1>(helpers, lanes / warp_size, [&](unsigned warp, Tally<1> &entry) {
            entry = scratch.by_warp[duty][(threadIdx.x - lane) / warp_size + warp];
            return true;
        });
    }

    // Gives each thread the owners' values for its planes. Calls alternate with those of `reduce`, so that the barrier
    // in each keeps the other's table from being overwritten too soon.
    template <class T>
    __device__ Array<T, planes> broadcast(const T &from_owner) {
        static_assert(sizeof(T) <= 3 * sizeof(Wide));
        if (within_warp())
            return {shuffle(from_owner, threadIdx.x - lane)};
        T *table = reinterpret_cast<T *>(scratch.broadcast) + threadIdx.x / lanes * most_planes;
        if (owns())
            table[duty] = from_owner;
        __syncthreads();
        return reinterpret_cast<Array<T, planes> *>(table)[lane % columns];
    }

  private:
    Scratch &scratch;

    __device__ bool within_warp() const { return planar && lanes <= warp_size; }

    // Merges the rows that a warp holds, and leaves the results in `by_warp`. While a thread has several planes, each
    // step hands half of them to its partner, which halves the shuffles and merges too. `first` is its first plane.
    template <class Rule, int mask, int size>
    __device__ Tally<1> fold_warp(Tally<size> tally, int first) {
        if constexpr (size == 1 || mask < columns) {
            for (unsigned step = min(mask, lanes / 2); step >= columns; step /= 2)
                Rule::merge(tally, shuffle_xor(tally, step));
            bool repeats_another_lane = lane % (warp_size / planes) >= columns;
            if (!within_warp() && !repeats_another_lane) {
#pragma unroll
                for (int i = 0; i < size; i++)
                    scratch.by_warp[first + i][threadIdx.x / warp_size] = {tally.count, tally.first[i],
                                                                           tally.second[i]};
            }
            return {tally.count, tally.first[0], tally.second[0]};
        } else {
            constexpr int half = size / 2;
            bool upper = lane & mask;
            Tally<half> kept{tally.count}, handed{tally.count};
#pragma unroll
            for (int i = 0; i < half; i++) {
                kept.first[i] = upper ? tally.first[half + i] : tally.first[i];
                kept.second[i] = upper ? tally.second[half + i] : tally.second[i];
                handed.first[i] = upper ? tally.first[i] : tally.first[half + i];
                handed.second[i] = upper ? tally.second[i] : tally.second[half + i];
            }
            Rule::merge(kept, shuffle_xor(handed, mask));
            return fold_warp<Rule, mask / 2>(kept, first + (upper ? half : 0));
        }
    }
};
