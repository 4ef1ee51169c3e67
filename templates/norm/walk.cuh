// Where one thread's vectors of a slab lie. The crews of a team take the slab's rows in turn, and a thread has `items`
// turns, of which only the last can be missing. Offsets count elements from the start of a tensor.

// A thread's place in its team.
struct Seat {
    unsigned row, column, rows_per_turn;
    int items;
    bool live; // or it has no part in the slab
};

// An interleaved or woven slab: its rows are evenly spaced.
class RowWalk {
  public:
    using Cursor = int64_t;
    int count;

    __device__ RowWalk(const View &view, const Crew &crew, const Seat &seat, uint64_t instance, uint64_t part) {
        int64_t period = period_of(view), row_elements = crew.slab_columns * width, size = view.runs * period;
        int64_t stride = woven ? greatest(period, row_elements) : period;
        int64_t across = part * row_elements + seat.column * width, within = seat.row * stride + across;
        step = seat.rows_per_turn * stride;
        first = instance * size + within;

        // Where the compiler knows that rows and turns are all full, no check remains.
        bool inside = stride % row_elements == 0 || across < stride;
        bool misses_last = size < seat.items * step && within + (seat.items - 1) * step >= size;
        count = seat.live && inside ? seat.items - misses_last : 0;
    }

    __device__ Cursor at(int item) const { return first + item * step; }
    __device__ void advance(Cursor &cursor) const { cursor += step; }
    __device__ int64_t offset(Cursor cursor) const { return cursor; }

    __device__ bool has_loose(int) const { return false; }
    __device__ int64_t loose_offset(int) const { return 0; }

  private:
    int64_t first, step;
};

// A planar slab: its rows are the vectors of one run after another. The threads take its loose elements in turn too.
class RunWalk {
    static constexpr bool is_small = rereads ? plane_is_fixed && size_of_plane(usual) < vast : true;
    using Index = std::conditional_t<is_small, unsigned, uint64_t>; // of a slab's rows

  public:
    struct Cursor {
        int64_t unaligned; // a run's first vector lies at the first boundary from its start
        Index row;         // within its run
    };
    int count;

    __device__ RunWalk(const View &view, const Crew &, const Seat &seat, uint64_t instance, uint64_t channel)
        : seat(seat), start(instance * view.runs * period_of(view) + channel * view.length), period(period_of(view)),
          vectors(vectors_of_run(view.length, width)), loose(loose_of_run(view.length, width)),
          all_loose(seat.live ? view.runs * loose : 0) {
        int64_t last_rows = view.runs * vectors - int64_t(seat.items - 1) * seat.rows_per_turn;
        count = seat.live ? seat.items - (last_rows < seat.rows_per_turn && seat.row >= last_rows) : 0;
    }

    __device__ Cursor at(int item) const { return locate(one_run ? aligned_up(start) : start, turn(item)); }

    __device__ void advance(Cursor &cursor) const {
        Cursor step = locate(0, seat.rows_per_turn);
        cursor = {cursor.unaligned + step.unaligned, cursor.row + step.row};
        if (!one_run && cursor.row >= vectors)
            cursor = {cursor.unaligned + (period - int64_t(vectors) * width), cursor.row - vectors};
    }

    __device__ int64_t offset(const Cursor &cursor) const {
        return one_run ? cursor.unaligned : aligned_up(cursor.unaligned);
    }

    __device__ bool has_loose(int item) const { return turn(item) < all_loose; }

    __device__ int64_t loose_offset(int item) const {
        Index run = one_run ? 0 : turn(item) / Index(greatest(loose, 1));
        int64_t run_start = start + run * period, offset = run_start + (turn(item) - run * loose);
        return offset < aligned_up(run_start) ? offset : offset + int64_t(vectors) * width;
    }

  private:
    Seat seat;
    int64_t start, period;
    Index vectors, loose, all_loose; // the first two for each run

    __device__ static int64_t aligned_up(int64_t offset) {
        return has_edges(width) ? (offset + width - 1) & -width : offset;
    }

    __device__ Index turn(int item) const { return seat.row + Index(item) * seat.rows_per_turn; }

    __device__ Cursor locate(int64_t origin, Index row) const {
        Index run = one_run ? 0 : row / Index(greatest(vectors, 1)), rest = row - run * vectors;
        return {origin + int64_t(run) * period + int64_t(rest) * width, rest};
    }
};

using Walk = std::conditional_t<planar, RunWalk, RowWalk>;
