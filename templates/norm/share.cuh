// One thread's share of a slab, and the steps of which every pass is made:
//
//     gather      read the share, and keep as much of it on the chip as fits
//     reduce      combine all threads' tallies of a plane, in a fixed order, in the thread that owns the plane
//     broadcast   hand what the owner made of the total to all threads that hold a part of the plane
//     scatter     write the share's outputs
//
// `lanes` threads of each of `team` blocks work on a slab, and take its rows in turn. A thread reads `batch` vectors at
// a time. The last batch stays in registers and the first `stashed` ones in shared memory; any between them are read
// again, latest first, while L2 is most likely to have them.
//
// The template that includes this defines width, columns, threads, least_lanes, batch, the Geometry and the Team.

constexpr int channels = slab_planes(columns, width); // planes in a slab
constexpr Reuse last_use = streaming ? Reuse::never : Reuse::likely;
constexpr int warps = threads / warp_size;

struct Scratch {
    Tally<1> by_warp[channels][warps + 1]; // the spare entry spreads the channels over the banks
    Wide broadcast[threads / greatest(least_lanes, warp_size) * channels * 3];
};

// Where a thread's vectors lie.
struct Span {
    int64_t offset; // of the first, in elements
    int count;
    int64_t edge; // the offset of its loose element, or -1
};

class Share {
    template <int elements>
    using Item = Array<Vector<dtype, elements>, inputs>;

  public:
    static constexpr int planes = planar ? 1 : width; // that a thread holds parts of

    int64_t spatial;
    bool owner;             // of a plane, within this block
    bool speaker;           // the owner in the team's first block, which stores the plane's statistics
    int64_t plane, channel; // that it owns, as indices into [n, c] and [c]

    // A share of a slab that is not `live` is empty, but still takes part in the barriers.
    __device__ Share(const Geometry &geometry, Array<const Value *, inputs> sources, Scratch &scratch, Team &team,
                     int64_t slab, bool live)
        : spatial(geometry.spatial), geometry(geometry), sources(sources), scratch(scratch), team(team),
          lanes(geometry.lanes), lane(threadIdx.x & (lanes - 1)), helpers(least(lanes / channels, warp_size)),
          batches((int(geometry.items) + batch - 1) / batch), row_step(lanes / columns * int(geometry.team)),
          stride(row_step * (planar ? width : int64_t(geometry.c))), mine(locate(slab, live)) {
        int64_t first_channel = planar ? uint64_t(slab) % geometry.c : uint64_t(slab) % slabs_across() * channels;
        first_plane = planar ? slab : uint64_t(slab) / slabs_across() * geometry.c + first_channel;
        unsigned owned = planar ? 0 : lane / helpers;
        channel = first_channel + owned;
        plane = first_plane + owned;
        owner = live && lane == owned * helpers && owned < channels && (planar || channel < geometry.c);
        speaker = owner && team.member == 0;
    }

    // Names the slab that this thread takes next, so that memory has work while the team waits for its totals.
    __device__ void look_ahead(int64_t slab, bool live, int items) {
        next = locate(slab, live);
        next.count = min(next.count, items);
    }

    __device__ void prefetch_next() const {
#pragma unroll 1
        for (int i = 0; i < next.count; i++) {
            for (const Value *source : sources.at)
                prefetch(source + next.offset + i * stride);
        }
    }

    // This thread's planes' entries of an [n, c] tensor.
    __device__ Array<Wide, planes> of_my_planes(const Wide *tensor) const {
        Array<Wide, planes> values{};
        if (mine.count > 0 || mine.edge >= 0) {
#pragma unroll
            for (int i = 0; i < planes; i++)
                values[i] = tensor[first_plane + lane % columns * planes + i];
        }
        return values;
    }

    // Shows `visit` each item: a vector from each source.
    template <class Visit>
    __device__ void gather(Visit visit) {
        if (mine.edge >= 0)
            loose = load<1, Reuse::likely>(mine.edge);
#pragma unroll 1
        for (int b = 0; b < batches; b++) {
            if (b < geometry.stashed || b == batches - 1)
                load_batch<last_use>(b);
            else
                load_batch<Reuse::likely>(b);
#pragma unroll
            for (int i = 0; i < batch; i++) {
                if (has(b, i))
                    visit(held[i]);
            }
            if (b < geometry.stashed)
                each_stashed(b, [](auto &vector, auto &slot) { slot = vector; });
        }
        if (mine.edge >= 0)
            visit(loose);
    }

    // Shows `visit` each vector of one tensor, and keeps nothing.
    template <class Visit>
    __device__ void scan(const Value *tensor, Visit visit) const {
#pragma unroll 2
        for (int i = 0; i < mine.count; i++)
            visit(Vector<dtype, width>::load(tensor + mine.offset + i * stride));
        if (mine.edge >= 0)
            visit(Vector<dtype, 1>::load(tensor + mine.edge));
    }

    // Starts to fetch a tensor that the first steps of `scatter` will read.
    __device__ void expect(const Value *tensor) const {
#pragma unroll 1
        for (int i = max(mine.count - 2 * batch, 0); i < mine.count; i++)
            prefetch(tensor + mine.offset + i * stride);
    }

    // Stores what `produce` makes of each item and its offset.
    template <class Produce>
    __device__ void scatter(Value *output, Produce produce) {
#pragma unroll 1
        for (int b = batches - 1; b >= 0; b--) {
            if (b < geometry.stashed)
                each_stashed(b, [](auto &vector, auto &slot) { vector = slot; });
            else if (b < batches - 1)
                load_batch<last_use>(b);
            int64_t offset = mine.offset + b * batch * stride;
#pragma unroll
            for (int i = 0; i < batch; i++, offset += stride) {
                if (has(b, i))
                    Vector<dtype, width>::round(produce(held[i], offset)).template store<last_use>(output + offset);
            }
        }
        if (mine.edge >= 0)
            Vector<dtype, 1>::round(produce(loose, mine.edge)).store(output + mine.edge);
    }

    // The result means something only in an owner.
    template <class Rule>
    __device__ Tally<1> reduce(const Tally<planes> &tally) {
        Tally<1> total = fold_warp<Rule, warp_size / 2>(tally, lane % columns * planes);
        if (overlap == 2)
            let_later_kernels_start();
        if (within_warp())
            return total;
        __syncthreads();
        int first_warp = (threadIdx.x - lane) / warp_size;
        total = merge_entries<Rule, 1>(lanes / warp_size, [&](int owned, int warp, Tally<1> &entry) {
            entry = scratch.by_warp[owned][first_warp + warp];
            return true;
        });
        if (geometry.team == 1)
            return total;

        team.exchange(lane % helpers == 0 && lane / helpers < channels, lane / helpers, total);
        prefetch_next();
        return merge_entries<Rule, Team::reads_at_once>(
            geometry.team, [&](int owned, int member, Tally<1> &entry) { return team.read(owned, member, entry); });
    }

    // Each call must follow a `reduce`, whose barrier keeps it from overwriting the one before.
    template <class T>
    __device__ Array<T, planes> broadcast(const T &from_owner) {
        static_assert(sizeof(T) <= 3 * sizeof(Wide));
        if (within_warp())
            return {shuffle(from_owner, threadIdx.x - lane)};
        T *table = reinterpret_cast<T *>(scratch.broadcast) + threadIdx.x / lanes * channels;
        if (lane % helpers == 0 && lane / helpers < channels)
            table[lane / helpers] = from_owner;
        __syncthreads();
        return reinterpret_cast<Array<T, planes> *>(table)[lane % columns];
    }

  private:
    const Geometry &geometry;
    Array<const Value *, inputs> sources;
    Scratch &scratch;
    Team &team;
    unsigned lanes, lane;
    unsigned helpers; // the neighbouring threads that merge one plane's entries; the first is its owner
    int batches, row_step;
    int64_t stride, first_plane;
    Span mine, next{};
    Item<width> held[batch]{};
    Item<1> loose{};

    // The first test lets the compiler drop the second where it knows that all batches are full.
    __device__ bool has(int b, int i) const { return mine.count == batches * batch || b * batch + i < mine.count; }
    __device__ bool within_warp() const { return planar && lanes <= warp_size; }
    __device__ uint64_t slabs_across() const { return (geometry.c + channels - 1) / channels; }

    __device__ Span locate(uint64_t slab, bool live) const {
        int row = team.member * (lanes / columns) + lane / columns;
        int64_t rows = spatial;
        Span span{0, 0, -1};
        if constexpr (planar) {
            int64_t start = slab * spatial, head = has_edges(width) ? least(-start & (width - 1), spatial) : 0;
            rows = uint64_t(spatial - head) / width;
            span.offset = start + head + row * width;
            if (has_edges(width) && live && row < spatial - rows * width)
                span.edge = start + row + (row < head ? 0 : rows * width);
        } else {
            int64_t first_channel = slab % slabs_across() * channels + lane % columns * width;
            span.offset = (slab / slabs_across() * spatial + row) * geometry.c + first_channel;
            live = live && (geometry.c % channels == 0 || first_channel < geometry.c);
        }
        // Only the last turn can be incomplete. Where the compiler knows that it is not, no check remains.
        int64_t last_rows = rows - (geometry.items - 1) * row_step;
        span.count = live ? int(geometry.items) - (last_rows < row_step && row >= last_rows) : 0;
        return span;
    }

    template <int elements, Reuse reuse>
    __device__ Item<elements> load(int64_t offset) const {
        Item<elements> item;
#pragma unroll
        for (int source = 0; source < inputs; source++)
            item[source] = Vector<dtype, elements>::template load<reuse>(sources[source] + offset);
        return item;
    }

    template <Reuse reuse>
    __device__ void load_batch(int b) {
        int64_t offset = mine.offset + b * batch * stride;
#pragma unroll
        for (int i = 0; i < batch; i++, offset += stride) {
            if (has(b, i))
                held[i] = load<width, reuse>(offset);
        }
    }

    // Pairs each vector in registers with its slot for batch `b`. The slots are private, so they need no barrier.
    template <class Move>
    __device__ void each_stashed(int b, Move move) {
        auto *slots = dynamic_shared<Vector<dtype, width>>() + b * batch * inputs * threads + threadIdx.x;
#pragma unroll
        for (int i = 0; i < batch * inputs; i++)
            move(held[i / inputs][i % inputs], slots[i * threads]);
    }

    // Merges the rows that a warp holds, and leaves the results in `by_warp`. While a thread has several planes, each
    // step hands half of them to its partner, which halves the shuffles and merges too. `first` is its first plane.
    template <class Rule, int mask, int size>
    __device__ Tally<1> fold_warp(Tally<size> tally, int first) {
        if constexpr (mask < columns) {
            bool repeats_another_lane = lane % (warp_size / planes) >= columns;
            if (!within_warp() && !repeats_another_lane) {
#pragma unroll
                for (int i = 0; i < size; i++)
                    scratch.by_warp[first + i][threadIdx.x / warp_size] = {tally.count, tally.first[i],
                                                                           tally.second[i]};
            }
            return {tally.count, tally.first[0], tally.second[0]};
        } else if constexpr (size == 1) {
            if (!planar || mask < lanes)
                Rule::merge(tally, shuffle_xor(tally, mask));
            return fold_warp<Rule, mask / 2>(tally, first);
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

    // Merges each plane's entries into its owner. read(plane, index, entry) is false if that entry has yet to come.
    template <class Rule, int at_once, class Read>
    __device__ Tally<1> merge_entries(unsigned entries, Read read) const {
        unsigned owned = lane / helpers;
        Tally<1> total{};
        if (owned >= channels) // true for whole warps only
            return total;
        for (unsigned turn = 0; turn < entries; turn += at_once * helpers) {
            Tally<1> got[at_once]{};
            for (bool complete = false; !complete;) {
                complete = true;
#pragma unroll
                for (unsigned i = 0, index = turn + lane % helpers; i < at_once; i++, index += helpers) {
                    if (index < entries)
                        complete &= read(owned, index, got[i]);
                }
            }
#pragma unroll
            for (int i = 1; i < at_once; i++)
                Rule::merge(got[0], got[i]);
            if (turn > 0)
                Rule::merge(got[0], total);
            total = got[0];
        }
        for (unsigned mask = 1; mask < helpers && mask < entries; mask *= 2)
            Rule::merge(total, shuffle_xor(total, mask));
        return total;
    }
};
