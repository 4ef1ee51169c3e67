// For slabs that are too large, or too few, for a cluster each. One block on each multiprocessor; the blocks form
// teams, a team takes a slab, and a barrier over the whole grid lets them exchange their tallies. The tensor is worked
// through in rounds of as many slabs as the chip can hold.
//
// The template that includes this defines `vectorised`: without it, it takes any address and any c.

#include "slabs.cuh"

constexpr int width = knob({1, 2, 4, 8}, vectorised ? natural_width() : 1);
constexpr int row_bytes = knob({32, 64, 128, 256}, 128);
constexpr int columns = columns_for(row_bytes, width);
constexpr int threads = knob({256, 512, 1024}, 512);
constexpr int batch = knob({2, 4, 8}, 8 / inputs);
constexpr int stash_kb = knob({0, 96, 128, 192}, 192);
constexpr int spill_kb = knob({0, 64, 128}, 0);      // that a block may leave to L2 rather than take another round
constexpr int ahead_kb = knob({0, 32, 64, 128}, 64); // that a block fetches of its next slab while it waits
constexpr int streaming = knob({0, 1}, 1);
constexpr int early = knob({0, 1}, 1);
constexpr int overlap = knob({0, 1, 2}, 0);

constexpr int least_lanes = vectorised ? threads : fewest_lanes(columns, width);
constexpr int64_t turn_bytes = inputs * threads * width * element_bytes; // one item for each thread
constexpr int64_t batch_bytes = batch * turn_bytes;

struct Geometry {
    int64_t slabs, items;
    int team, stashed;
    Known<vectorised, threads> lanes;
    Channels c;
    Elements spatial;
};

// Neighbouring blocks of the grid, which pin their tallies to a board in the workspace, tagged with the exchange's number.
// Two boards take turns: no block can be two exchanges ahead of one that has yet to read.
class Team {
  public:
    static constexpr int planes = slab_planes(columns, width), reads_at_once = vectorised ? 5 : 1;
    const unsigned member;
    GridBarrier wiped;

    // The workspace comes dirty, so the grid's one barrier stands between wiping the boards and the first exchange.
    __device__ Team(Letter *all_boards, unsigned members)
        : member(blockIdx.x % members), members(members), boards(all_boards + (blockIdx.x - member) * 2 * planes) {
        if (members == 1)
            return;
        if (threadIdx.x < 2 * planes)
            boards[member * 2 * planes + threadIdx.x] = {};
        wiped.arrive();
    }

    __device__ void exchange(bool owner, int plane, const Tally<1> &tally) {
        if (exchanges++ == 0 && !early)
            wiped.wait();
        Letter letter = Letter::of(tally, exchanges);
        for (int i = 0; owner && i < Letter::size; i++)
            store_whole(slot(plane, member).pieces[i], letter.pieces[i]);
    }

    __device__ bool read(int plane, int from, Tally<1> &tally) const {
        Letter letter;
        for (int i = 0; i < Letter::size; i++)
            letter.pieces[i] = load_whole(slot(plane, from).pieces[i]);
        tally = letter.tally();
        return letter.tagged(exchanges);
    }

  private:
    unsigned members, exchanges = 0;
    Letter *boards;

    __device__ Letter &slot(int plane, int of) const { return boards[(exchanges % 2 * planes + plane) * members + of]; }
};

#include "share.cuh"

__global__ void __launch_bounds__(threads, 1) normalise(Pass pass, Geometry geometry, Letter *boards) {
    __shared__ Scratch scratch;
    unsigned lanes = geometry.lanes, members = geometry.team, together = threads / lanes;
    unsigned place = blockIdx.x / members * together + threadIdx.x / lanes, places = gridDim.x / members * together;

    wait_for_earlier_kernels();
    Team team(boards, members);
    if (early && members > 1) {
        Share share(geometry, pass.sources(), scratch, team, place, true);
        share.look_ahead(place, true, 64 * 1024 / turn_bytes);
        share.prefetch_next();
        team.wiped.wait();
    }
    if (overlap == 1)
        let_later_kernels_start();
    for (int64_t first = 0; first < geometry.slabs; first += places) {
        int64_t slab = first + place;
        Share share(geometry, pass.sources(), scratch, team, slab, slab < geometry.slabs);
        share.look_ahead(slab + places, slab + places < geometry.slabs, ahead_kb * 1024 / turn_bytes);
        pass.run(share);
    }
}

auto recipe() {
    auto slabs = n * ceil_div(c, channels);
    auto vectors = slab_rows(spatial, width) * columns;
    auto lanes = clamp(bit_ceil(vectors / batch), least_lanes, threads);
    auto room = least(stash_kb * 1024, device.shared_per_block - int64_t(sizeof(Scratch))) / batch_bytes;

    // As few rounds as there is room for, of equal size; then all multiprocessors that a slab has work for.
    auto capacity = ((room + 1) * batch + spill_kb * 1024 / turn_bytes) * threads;
    auto most_teams = greatest(device.multiprocessors / ceil_div(vectors, capacity), 1);
    auto groups = greatest(ceil_div(slabs, threads / lanes), 1);
    auto teams = ceil_div(groups, ceil_div(groups, most_teams));
    auto team = clamp(vectors / (2 * threads), 1, lanes == threads ? device.multiprocessors / teams : 1);
    auto items = ceil_div(vectors, lanes * team);
    auto stashed = least((items - 1) / batch, room);

    if (vectorised) {
        require(planar || c % width == 0, "c={c} is not a whole number of 16-byte vectors");
        require(tensors_aligned(width * element_bytes), "the tensors must be 16-byte aligned");
    }

    Workspace per_plane{wide, {per_plane_terms()}};
    Workspace boards{u8, {team == 1 ? 0 : 2 * teams * team * channels * int64_t(sizeof(Letter))}};
    if (n > 0 && team > 1)
        launch(normalise, teams * team, threads, shared(stashed * batch_bytes), cooperative, dependent);
    else if (n > 0)
        launch(normalise, least(groups, 1 << 20), threads, shared(stashed * batch_bytes), dependent);
    finish_over_batch();
}
