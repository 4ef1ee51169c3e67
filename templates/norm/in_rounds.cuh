// The kernel of `rounds` and `unaligned`. There is one block on each multiprocessor; the blocks form teams, and a team
// takes one slab after another. A round is as many slabs as the chip can hold.

constexpr bool streaming = true, rereads = true;
constexpr int columns = columns_for(row_bytes, width);
constexpr int least_lanes = vectorised ? threads : fewest_lanes(columns, width);
constexpr int64_t batch_bytes = batch * inputs * threads * sizeof(Vector<dtype, width>);

struct Geometry {
    int64_t slabs, items;
    int team, stashed;
    Known<vectorised, threads> lanes;
    Channels c;
    Elements spatial;
};

#include "crew.cuh"

#include "grid_team.cuh"
#include "share.cuh"

static_assert(threads >= letters_per_block, "threads must be at least two for each plane of a slab");
static_assert(sizeof(Scratch) <= most_static_shared, "the tallies of a block take more than 48 KB");

__global__ void __launch_bounds__(threads, 1) normalise(Pass pass, Geometry geometry, Letter *boards) {
    __shared__ Scratch scratch;
    Crew crew(geometry.lanes, scratch);
    Team team(boards, geometry.team);
    unsigned together = threads / crew.lanes, places = gridDim.x / team.members * together;
    unsigned place = blockIdx.x / team.members * together + threadIdx.x / crew.lanes;

    wait_for_earlier_kernels();
    for (int64_t first = 0; first < geometry.slabs; first += places) {
        int64_t slab = first + place;
        Share share(geometry, pass.sources(), crew, team, slab, slab < geometry.slabs);
        if (first == 0 && team.members > 1)
            team.wipe_boards([&] { share.fetch_first_batch(); });
        share.look_ahead(slab + places, slab + places < geometry.slabs);
        pass.run(share);
    }
}

auto recipe() {
    auto slabs = n * ceil_div(c, channels);
    auto vectors = slab_rows(spatial, width) * columns;
    auto lanes = clamp(bit_ceil(vectors / batch), least_lanes, threads);
    auto groups = greatest(ceil_div(slabs, threads / lanes), 1); // of slabs that share a block
    auto room = least(stash_kb * 1024, device.shared_per_block - int64_t(sizeof(Scratch))) / batch_bytes;

    // As few rounds as there is room for, of equal size; then as many blocks in a team as have two items a thread.
    auto most_teams = greatest(device.multiprocessors / ceil_div(vectors, (room + 1) * batch * threads), 1);
    auto teams = ceil_div(groups, ceil_div(groups, most_teams));
    auto team = clamp(vectors / (2 * threads), 1, lanes == threads ? device.multiprocessors / teams : 1);
    auto items = ceil_div(vectors, lanes * team);
    auto stashed = least((items - 1) / batch, room);

    if (vectorised) {
        require(planar || c % width == 0, "c={c} is not a whole number of 16-byte vectors");
        require(tensors_aligned(width * element_bytes), "the tensors must be 16-byte aligned");
    }

    Workspace per_plane{wide, {per_plane_terms()}};
    Workspace boards{u8, {team == 1 ? 0 : teams * team * letters_per_block * int64_t(sizeof(Letter))}};
    if (n > 0 && team > 1)
        launch(normalise, teams * team, threads, shared(stashed * batch_bytes), cooperative, dependent);
    else if (n > 0)
        launch(normalise, least(groups, 1 << 20), threads, shared(stashed * batch_bytes), dependent);
    finish_over_batch();
}
