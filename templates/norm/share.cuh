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

#include "walk.cuh"

class Share {
    static constexpr bool edges = has_edges(width);
    template <int elements>
    using Item = Array<Vector<dtype, elements>, inputs>;

  public:
    static constexpr int planes = Crew::planes;
    // A long sum of like terms drifts, so where there are registers to spare a pass sums each batch on its own.
    static constexpr bool adds_in_stages = rereads && planes <= 4;
    static constexpr Reuse last_use = streaming >= 1 ? Reuse::never : Reuse::likely;
    static constexpr Reuse output_use = streaming >= 2 ? Reuse::never : Reuse::likely;

    int64_t size;           // of a plane
    bool owner;             // of a plane, within this block
    bool speaker;           // the owner in the team's first block, which stores the plane's statistics
    int64_t plane, channel; // that it owns, as indices into [instances, channels] and [channels]

    // A share of a slab that is not `live` is empty, but still takes part in the barriers.
    __device__ Share(const Geometry &geometry, Array<const Value *, inputs> sources, Crew &crew, Team &team,
                     uint64_t slab, bool live)
        : geometry(geometry), view(geometry.sizes.view()), sources(sources), crew(crew), team(team),
          batches((int(geometry.items) + batch - 1) / batch), mine(walk(slab, live)) {
        int64_t first_channel = part_of(slab) * crew.slab_planes;
        first_plane = planar ? slab : instance_of(slab) * view.channels + first_channel;
        size = size_of_plane(view);
        channel = first_channel + (planar ? 0 : crew.duty);
        plane = first_plane + (planar ? 0 : crew.duty);
        owner = live && crew.owns() && (planar || channel < view.channels);
        speaker = owner && team.member == 0;
    }

    // This thread's planes' entries of an [instances, channels] tensor, or zeros if it is absent.
    __device__ Array<Wide, planes> of_my_planes(const Wide *tensor) const {
        Array<Wide, planes> values{};
        if (tensor && (mine.count > 0 || (edges && mine.has_loose(0)))) {
#pragma unroll
            for (int i = 0; i < planes; i++)
                values[i] = tensor[first_plane + crew.plane_of(i)];
        }
        return values;
    }

    // Shows `visit` each item: a vector from each source. A pass may gather several times, and then says which is the
    // first and which the last; before the last, it may use only the first source.
    //
    // `begin` sees each batch's first item, and each loose one, ahead of `visit`.
    //
    // `prepare` is for the pass's own small loads. It runs once, behind the first batch's: ahead of a loop, they would
    // be waited for before any data were asked for.
    template <class Prepare, class Begin, class Visit>
    __device__ void gather(Prepare prepare, Begin begin, Visit visit, bool first = true, bool last = true) {
#pragma unroll
        for (int i = 0; edges && i < loose_items; i++)
            load<Reuse::likely>(first && mine.has_loose(i), true, loose[i], mine.loose_offset(i));
        bool wanted = first || batches > 1, all_sources = last || batches == 1; // a single batch is still in registers
#pragma unroll 1
        for (int b = 0; b < batches; b++) {
            if (rereads && (!last || is_reread(b)))
                load_batch<Reuse::likely>(b, wanted, all_sources);
            else
                load_batch<last_use>(b, wanted, all_sources);
            if (first && b == 0)
                prepare();
            if (has(b, 0))
                begin(held[0]);
#pragma unroll
            for (int i = 0; i < batch; i++) {
                if (has(b, i))
                    visit(held[i]);
            }
            if (last && b < geometry.stashed)
                each_stashed(b, [](auto &vector, auto &slot) { slot = vector; });
        }
        each_loose([&](const Item<1> &item, int64_t) {
            begin(item);
            visit(item);
        });
    }

    // The result means something only in an owner.
    template <class Rule>
    __device__ Tally<1> reduce(const Tally<planes> &tally) {
        Tally<1> total = crew.reduce<Rule>(tally);
        return team.members == 1 ? total : team.combine<Rule>(crew, total, [&] { fetch_next_slab(); });
    }

    template <class T>
    __device__ Array<T, planes> broadcast(const T &from_owner) {
        return crew.broadcast(from_owner);
    }

    // Takes produce(item), for each item, through the epilogue.
    template <class Epilogue, class Produce>
    __device__ void scatter(const Epilogue &epilogue, Produce produce) {
#pragma unroll 1
        for (int b = batches - 1; b >= 0; b--) {
            if (b < geometry.stashed)
                each_stashed(b, [](auto &vector, auto &slot) { vector = slot; });
            else if (is_reread(b))
                load_batch<last_use>(b);
            if (epilogue.beta != 0)
                store_one_by_one(b, epilogue, produce);
            else if (epilogue.residual)
                store_sums(b, epilogue, produce);
            else
                each_offset(
                    b, [&](int i, int64_t offset) { epilogue.store_activated(produce(held[i]), offset, has(b, i)); });
        }
        each_loose([&](const Item<1> &item, int64_t offset) { epilogue.store(produce(item), offset); });
    }

    // Starts to fetch what the first steps of `scatter` will read of another tensor.
    __device__ void expect(const Value *tensor) const {
        fetch(tensor, mine, max(mine.count - 2 * batch, 0), mine.count);
    }

    // Names the slab that comes next, which gives the memory work while the team waits in `reduce`.
    __device__ void look_ahead(int64_t slab) { next_slab = slab; }

  private:
    const Geometry &geometry;
    View view;
    Array<const Value *, inputs> sources;
    Crew &crew;
    Team &team;
    int batches;
    int64_t first_plane, next_slab = unbounded;
    Walk mine;
    Item<width> held[batch]{};
    Item<1> loose[loose_items]{};

    __device__ uint64_t slabs_across() const {
        return (uint64_t(view.channels) + crew.slab_planes - 1) / crew.slab_planes;
    }
    __device__ uint64_t instance_of(uint64_t slab) const { return one_instance ? 0 : slab / slabs_across(); }
    __device__ uint64_t part_of(uint64_t slab) const { return one_instance ? slab : slab % slabs_across(); }
    __device__ bool is_reread(int b) const { return rereads && b >= geometry.stashed && b < batches - 1; }

    // The first test lets the compiler drop the second where it knows that all batches are full.
    __device__ bool has(int b, int i) const { return mine.count == batches * batch || b * batch + i < mine.count; }

    __device__ Walk walk(uint64_t slab, bool live) const {
        unsigned rows = crew.lanes / crew.slab_columns, row = crew.lane / crew.slab_columns;
        Seat seat{team.member * rows + row, crew.lane % crew.slab_columns, team.members * rows, int(geometry.items),
                  live && (!woven || row < rows)};
        if (planar && one_run) // planes follow each other, which saves a division
            return {view, crew, seat, 0, slab};
        return {view, crew, seat, instance_of(slab), part_of(slab)};
    }

    template <class Visit>
    __device__ void each_offset(int b, Visit visit) const {
        auto cursor = mine.at(b * batch);
#pragma unroll
        for (int i = 0; i < batch; i++, mine.advance(cursor))
            visit(i, mine.offset(cursor));
    }

    template <Reuse reuse, class AnyItem>
    __device__ void load(bool wanted, bool all_sources, AnyItem &item, int64_t offset) const {
#pragma unroll
        for (int source = 0; source < inputs; source++)
            item[source].template load<reuse>(sources[source] + offset, wanted && (source == 0 || all_sources));
    }

    template <Reuse reuse>
    __device__ void load_batch(int b, bool wanted = true, bool all_sources = true) {
        each_offset(b, [&](int i, int64_t offset) { load<reuse>(wanted && has(b, i), all_sources, held[i], offset); });
    }

    // Those beyond the registers are read again.
    template <class Visit>
    __device__ void each_loose(Visit visit) const {
        if constexpr (edges) {
#pragma unroll
            for (int i = 0; i < loose_items; i++) {
                if (mine.has_loose(i))
                    visit(loose[i], mine.loose_offset(i));
            }
#pragma unroll 1
            for (int i = loose_items; !one_run && mine.has_loose(i); i++) {
                Item<1> item{};
                load<Reuse::likely>(true, true, item, mine.loose_offset(i));
                visit(item, mine.loose_offset(i));
            }
        }
    }

    // Each item that is stored frees the registers for two more of the residual's loads, so soon all are in flight.
    template <class Epilogue, class Produce>
    __device__ void store_sums(int b, const Epilogue &epilogue, Produce produce) const {
        constexpr int head_start = sizeof(Vector<dtype, width>) < 16 ? 2 : 1;
        Vector<dtype, width> added[batch]{};
        auto cursor = mine.at(b * batch);
        auto load_added = [&](int first, int end) {
#pragma unroll
            for (int i = first; i < end && i < batch; i++, mine.advance(cursor))
                added[i].template load<last_use>(epilogue.residual + mine.offset(cursor), has(b, i));
        };
        load_added(0, head_start);
        each_offset(b, [&](int i, int64_t offset) {
            epilogue.store_sum(produce(held[i]), added[i], offset, has(b, i));
            load_added(head_start + 2 * i, head_start + 2 * i + 2);
        });
    }

    // The rare call should cost little code. Registers cannot be indexed at run time, so the loop moves them up.
    template <class Epilogue, class Produce>
    __device__ void store_one_by_one(int b, const Epilogue &epilogue, Produce produce) {
        auto cursor = mine.at(b * batch);
#pragma unroll 1
        for (int i = 0; i < batch && has(b, i); i++, mine.advance(cursor)) {
            epilogue.store(produce(held[0]), mine.offset(cursor));
#pragma unroll
            for (int later = 1; later < batch; later++)
                held[later - 1] = held[later];
        }
    }

    __device__ static void fetch(const Value *tensor, const Walk &walk, int first, int end) {
        auto cursor = walk.at(first);
#pragma unroll 1
        for (int i = first; i < end; i++, walk.advance(cursor))
            prefetch(tensor + walk.offset(cursor));
    }

    __device__ void fetch_next_slab() const {
        if (next_slab >= geometry.slabs)
            return;
        Walk next = walk(next_slab, true);
        for (const Value *source : sources.at)
            fetch(source, next, 0, min(next.count, batch));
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
