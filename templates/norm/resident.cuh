// Each slab goes to part of a warp, a few warps, a block or (from sm_90) a cluster, and stays there between its one
// read and its one write.

#include "slabs.cuh"

constexpr int priority = 2;
constexpr int most_team = target.sm < 90 ? 1 : target.sm < 110 ? 16 : 8; // only 8 is promised on every GPU
constexpr bool rereads = false;

#include "resident_knobs.cuh"

constexpr int columns = columns_for(row_bytes, width);

constexpr int64_t vectors_in(int64_t elements) { return slab_rows(elements, width) * columns; }
constexpr int64_t lanes_for(int64_t elements) {
    return clamp(bit_ceil(ceil_div(vectors_in(elements), depth)), fewest_lanes(columns, width), threads);
}
constexpr int64_t team_for(int64_t elements) {
    return least(ceil_div(vectors_in(elements), depth * threads), most_team);
}
constexpr int64_t items_for(int64_t elements) {
    return ceil_div(vectors_in(elements), lanes_for(elements) * team_for(elements));
}

// Beyond this, a slab takes so much shared memory that too few blocks are resident to hide each other's waits.
constexpr int64_t most_items = greatest(planar && most_team > 1 ? 16 : 2 * register_items(width), depth);

constexpr int64_t usual_items = items_for(spatial.typical);
constexpr int batch = spatial.fixed ? ceil_div(usual_items, ceil_div(usual_items, most_batch)) : most_batch;
constexpr int64_t batch_bytes = batch * inputs * threads * sizeof(Vector<dtype, width>);
constexpr int least_lanes = lanes_for(least(spatial.min, 1 << 30));
constexpr int largest_team = team_for(least(spatial.max, 1 << 30));
constexpr int64_t usual_slabs = n.typical * ceil_div(c.typical, slab_planes(columns, width));

struct Geometry {
    Known<n.fixed && c.fixed, usual_slabs> slabs;
    Known<spatial.fixed, lanes_for(spatial.typical)> lanes;
    Known<spatial.fixed, team_for(spatial.typical)> team;
    Known<spatial.fixed, usual_items> items;
    Known<spatial.fixed, (usual_items - 1) / batch> stashed;
    Channels c;
    Elements spatial;
};

#include "crew.cuh"

#include "cluster_team.cuh"
#include "share.cuh"

constexpr int64_t static_shared = round_up(sizeof(Scratch), 16) + sizeof(Team::Inbox);
constexpr int64_t least_stash = (items_for(clamp(spatial.min, 1, 1 << 30)) - 1) / batch * batch_bytes;
static_assert(static_shared <= most_static_shared, "the tallies of a block and its cluster take more than 48 KB");
static_assert(static_shared + least_stash <= target.shared_per_block, "a slab does not fit in shared memory");

__global__ void __launch_bounds__(threads) normalise(Pass pass, Geometry geometry) {
    __shared__ Scratch scratch;
    __shared__ Team::Inbox inbox;
    Crew crew(geometry.lanes, scratch);
    Team team(inbox, largest_team == 1 ? 1 : geometry.team);
    unsigned together = threads / crew.lanes;
    int64_t slab = int64_t(blockIdx.x / team.members) * together + threadIdx.x / crew.lanes;
    Share share(geometry, pass.sources(), crew, team, slab, geometry.slabs % together == 0 || slab < geometry.slabs);

    wait_for_earlier_kernels();
    pass.run(share);
}

auto recipe() {
    auto slabs = n * ceil_div(c, channels);
    auto lanes = lanes_for(spatial);
    auto team = team_for(spatial);
    auto items = items_for(spatial);
    auto stashed = (items - 1) / batch;
    auto blocks = ceil_div(slabs, threads / lanes) * team;

    require(planar || c % greatest(width, natural_width()) == 0, "c={c} is not a whole number of 16-byte vectors");
    require(items <= most_items, "planes of spatial={spatial} are too large for one block or cluster");
    require(items <= greatest(depth, register_items(width)) || blocks >= target.multiprocessors / 4,
            "n={n} and c={c} give too few planes to occupy the GPU");
    require(tensors_aligned(width * element_bytes), "the tensors must be 16-byte aligned");

    Workspace per_plane{wide, {per_plane_terms()}};
    launch(normalise, blocks, threads, shared(stashed * batch_bytes), cluster(team), dependent);
    finish_over_batch();
}
