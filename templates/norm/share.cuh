// One thread's share of a slab, and the steps of which every pass is made:
//
//     gather      read the share, and keep as much of it on the chip as fits
//     reduce      combine all threads' tallies of a plane, in a fixed order, in the thread that owns the plane
//     broadcast   hand what the owner made of the total to all threads that hold a part of the plane
//     scatter     write the share's outputs
//
// A crew of threads in each of a team of blocks works on a slab, and all take its rows in turn. A thread has `items`
// turns, and reads `batch` of them at a time. The last batch stays in registers and the first `stashed` ones in shared
// memory. If the template `rereads`, any between them are read again: latest first, while L2 is most likely to have
// them.

// Where a thread's vectors lie.
struct Span {
    int64_t offset; // of the first, in elements
    int count;
    int64_t edge; // the offset of its loose element, or -1
};

class Share {
    static constexpr bool edges = has_edges(width);
    template <int elements>
    using Item = Array<Vector<dtype, elements>, inputs>;

  public:
    static constexpr int planes = Crew::planes;

    int64_t spatial;
    bool owner;             // of a plane, within this block
    bool speaker;           // the owner in the team's first block, which stores the plane's statistics
    int64_t plane, channel; // that it owns, as indices into [n, c] and [c]

    // A share of a slab that is not `live` is empty, but still takes part in the barriers.
    __device__ Share(const Geometry &geometry, Array<const Value *, inputs> sources, Crew &crew, Team &team,
                     uint64_t slab, bool live)
        : spatial(geometry.spatial), geometry(geometry), sources(sources), crew(crew), team(team),
          batches((int(geometry.items) + batch - 1) / batch), row_step(crew.lanes / columns * team.members),
          stride(row_step * (planar ? width : int64_t(geometry.c))), mine(locate(slab, live)) {
        int64_t first_channel = slab % slabs_across() * channels;
        first_plane = planar ? slab : slab / slabs_across() * geometry.c + first_channel;
        channel = first_channel + (planar ? 0 : crew.duty);
        plane = first_plane + (planar ? 0 : crew.duty);
        owner = live && crew.owns() && (planar || channel < geometry.c);
        speaker = owner && team.member == 0;
    }

    // This thread's planes' entries of an [n, c] tensor.
    __device__ Array<Wide, planes> of_my_planes(const Wide *tensor) const {
        Array<Wide, planes> values{};
        if (mine.count > 0 || mine.edge >= 0) {
#pragma unroll
            for (int i = 0; i < planes; i++)
                values[i] = tensor[first_plane + crew.lane % columns * planes + i];
        }
        return values;
    }

    // Shows `visit` each item: a vector from each source. A pass may gather several times, and then says which is the
    // first and which the last; before the last, it may use only the first source.
    //
    // `prepare` is for the pass's own small loads. It runs once, behind the first batch's: ahead of a loop, they would
    // be waited for before any data were asked for.
    template <class Prepare, class Visit>
    __device__ void gather(Prepare prepare, Visit visit, bool first = true, bool last = true) {
        if constexpr (edges)
            load<Reuse::likely>(first && mine.edge >= 0, true, loose, mine.edge);
        bool wanted = first || batches > 1, all_sources = last || batches == 1; // a single batch is still in registers
#pragma unroll 1
        for (int b = 0; b < batches; b++) {
            if (rereads && (!last || is_reread(b)))
                load_batch<Reuse::likely>(b, wanted, all_sources);
            else
                load_batch<last_use>(b, wanted, all_sources);
            if (first && b == 0)
                prepare();
#pragma unroll
            for (int i = 0; i < batch; i++) {
                if (has(b, i))
                    visit(held[i]);
            }
            if (last && b < geometry.stashed)
                each_stashed(b, [](auto &vector, auto &slot) { slot = vector; });
        }
        if constexpr (edges) {
            if (mine.edge >= 0)
                visit(loose);
        }
    }

    // The result means something only in an owner.
    template <class Rule>
    __device__ Tally<1> reduce(const Tally<planes> &tally) {
        Tally<1> total = crew.reduce<Rule>(tally);
        return team.members == 1 ? total : team.combine<Rule>(crew, total, [&] { prefetch_batch(next); });
    }

    template <class T>
    __device__ Array<T, planes> broadcast(const T &from_owner) {
        return crew.broadcast(from_owner);
    }

    // Stores finish(produce(item)) for each item. If `amended`, amend(values, offset) comes between the two. It is for
    // the uncommon call that reads more tensors, and has a loop of its own to keep the common one short.
    template <class Produce, class Amend, class Finish>
    __device__ void scatter(Value *output, Produce produce, bool amended, Amend amend, Finish finish) {
        auto store_amended = [&](const auto &item, int64_t offset) {
            auto values = produce(item);
            amend(values, offset);
            Vector<dtype, values.size>::round(finish(values)).template store<last_use>(output + offset);
        };
#pragma unroll 1
        for (int b = batches - 1; b >= 0; b--) {
            if (b < geometry.stashed)
                each_stashed(b, [](auto &vector, auto &slot) { vector = slot; });
            else if (is_reread(b))
                load_batch<last_use>(b);
            int64_t offset = mine.offset + b * batch * stride;
            if (amended) {
#pragma unroll 1
                for (int i = 0; i < batch && has(b, i); i++, offset += stride)
                    store_amended(pop_held(), offset);
                continue;
            }
#pragma unroll
            for (int i = 0; i < batch; i++, offset += stride)
                Vector<dtype, width>::round(finish(produce(held[i])))
                    .template store<last_use>(output + offset, has(b, i));
        }
        if constexpr (edges) {
            if (mine.edge >= 0)
                store_amended(loose, mine.edge);
        }
    }

    // Starts to fetch what the first steps of `scatter` will read of another tensor.
    __device__ void expect(const Value *tensor) const {
#pragma unroll 1
        for (int i = max(mine.count - 2 * batch, 0); i < mine.count; i++)
            prefetch(tensor + mine.offset + i * stride);
    }

    // These give the memory work while the team waits: before `gather`, and in `reduce`, for the slab that comes next.
    __device__ void fetch_first_batch() const { prefetch_batch(mine); }
    __device__ void look_ahead(uint64_t slab, bool live) { next = locate(slab, live); }

  private:
    static constexpr Reuse last_use = streaming ? Reuse::never : Reuse::likely;

    const Geometry &geometry;
    Array<const Value *, inputs> sources;
    Crew &crew;
    Team &team;
    int batches, row_step;
    int64_t stride, first_plane;
    Span mine, next{};
    Item<width> held[batch]{};
    Item<1> loose{};

    __device__ uint64_t slabs_across() const { return (geometry.c + channels - 1) / channels; }
    __device__ bool is_reread(int b) const { return rereads && b >= geometry.stashed && b < batches - 1; }

    // The first test lets the compiler drop the second where it knows that all batches are full.
    __device__ bool has(int b, int i) const { return mine.count == batches * batch || b * batch + i < mine.count; }

    __device__ Span locate(uint64_t slab, bool live) const {
        int row = team.member * (crew.lanes / columns) + crew.lane / columns;
        int64_t rows = spatial;
        Span span{0, 0, -1};
        if constexpr (planar) {
            int64_t start = slab * spatial, head = edges ? least(-start & (width - 1), spatial) : 0;
            rows = uint64_t(spatial - head) / width;
            span.offset = start + head + row * width;
            if (edges && live && row < spatial - rows * width)
                span.edge = start + row + (row < head ? 0 : rows * width);
        } else {
            int64_t first_channel = slab % slabs_across() * channels + crew.lane % columns * width;
            span.offset = (slab / slabs_across() * spatial + row) * geometry.c + first_channel;
            live = live && (geometry.c % channels == 0 || first_channel < geometry.c);
        }
        // Only the last turn can be incomplete. Where the compiler knows that it is not, no check remains.
        int64_t last_rows = rows - (geometry.items - 1) * row_step;
        span.count = live ? int(geometry.items) - (last_rows < row_step && row >= last_rows) : 0;
        return span;
    }

    template <Reuse reuse, class AnyItem>
    __device__ void load(bool wanted, bool all_sources, AnyItem &item, int64_t offset) const {
#pragma unroll
        for (int source = 0; source < inputs; source++)
            item[source].template load<reuse>(sources[source] + offset, wanted && (source == 0 || all_sources));
    }

    template <Reuse reuse>
    __device__ void load_batch(int b, bool wanted = true, bool all_sources = true) {
        int64_t offset = mine.offset + b * batch * stride;
#pragma unroll
        for (int i = 0; i < batch; i++, offset += stride)
            load<reuse>(wanted && has(b, i), all_sources, held[i], offset);
    }

    __device__ void prefetch_batch(const Span &span) const {
#pragma unroll 1
        for (int i = 0; i < min(span.count, batch); i++) {
            for (const Value *source : sources.at)
                prefetch(source + span.offset + i * stride);
        }
    }

    // Registers cannot be indexed at run time, so a loop that is not unrolled moves them up instead.
    __device__ Item<width> pop_held() {
        Item<width> first = held[0];
#pragma unroll
        for (int i = 1; i < batch; i++)
            held[i - 1] = held[i];
        return first;
    }

    // Pairs each vector in registers with its slot for batch `b`. The slots are private, so they need no barrier.
    template <class Move>
    __device__ void each_stashed(int b, Move move) {
        auto *slots = dynamic_shared<Vector<dtype, width>>() + b * batch * inputs * threads + threadIdx.x;
#pragma unroll
        for (int i = 0; i < batch * inputs; i++)
            move(held[i / inputs][i % inputs], slots[i * threads]);
    }
};
