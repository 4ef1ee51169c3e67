// Each slab goes to part of a warp, a few warps, a block or (from sm_90) a cluster, and stays there between its one
// read and its one write.

constexpr bool woven = false;
#include "slabs.cuh"

constexpr int priority = 4;
constexpr int most_team = target.sm < 90 ? 1 : target.sm < 110 ? 16 : 8; // only 8 is promised on every GPU
constexpr bool rereads = false;

#include "resident_knobs.cuh"

constexpr int columns = columns_for(row_bytes, width);

constexpr int64_t vectors_in(View view) { return slab_rows(view, width) * columns; }
constexpr int64_t lanes_for(View view) {
    int64_t for_loose = one_run ? 0 : ceil_div(view.runs * loose_of_run(view.length, width), loose_items);
    int64_t wanted = least(greatest(ceil_div(vectors_in(view), depth), for_loose), threads);
    return greatest(bit_ceil(wanted), least(fewest_lanes(columns, width), threads));
}
constexpr int64_t team_for(View view) { return least(ceil_div(vectors_in(view), depth * threads), most_team); }
constexpr int64_t items_for(View view) { return ceil_div(vectors_in(view), lanes_for(view) * team_for(view)); }

// Beyond this, a slab takes so much shared memory that too few blocks are resident to hide each other's waits.
constexpr int64_t most_items = greatest(planar && most_team > 1 ? 16 : 2 * register_items(width), depth);

// With loose elements, a longer run can have fewer vectors than a shorter one.
constexpr View fullest{1, largest.runs, 1, is_fixed.length ? usual.length : round_up(largest.length, width)};

constexpr int64_t usual_items = items_for(usual);
constexpr int batch = plane_is_fixed ? ceil_div(usual_items, ceil_div(usual_items, most_batch)) : most_batch;
constexpr int64_t batch_bytes = batch * inputs * threads * sizeof(Vector<dtype, width>);
constexpr int least_lanes = plane_is_fixed ? lanes_for(usual) : least(fewest_lanes(columns, width), threads);
constexpr int largest_team = team_for(fullest);
constexpr int64_t usual_slabs = usual.instances * ceil_div(usual.channels, planes_in(columns, width));

struct Geometry {
    Known<is_fixed.instances && is_fixed.channels, usual_slabs> slabs;
    Known<plane_is_fixed, lanes_for(usual)> lanes;
    Known<plane_is_fixed, team_for(usual)> team;
    Known<plane_is_fixed, usual_items> items;
    Known<plane_is_fixed, (usual_items - 1) / batch> stashed;
    Sizes sizes;
};

#include "crew.cuh"

#include "cluster_team.cuh"
#include "share.cuh"

constexpr int64_t static_shared = round_up(sizeof(Scratch), 16) + sizeof(Team::Inbox);
constexpr int64_t least_stash = plane_is_fixed ? (usual_items - 1) / batch * batch_bytes : 0;
static_assert(static_shared <= most_static_shared, "the tallies of a block and its cluster take more than 48 KB");
static_assert(static_shared + least_stash <= target.shared_per_block, "a slab does not fit in shared memory");

__global__ void __launch_bounds__(threads) normalise(Pass pass, Geometry geometry) {
    __shared__ Scratch scratch;
    __shared__ Team::Inbox inbox;
    Crew crew(geometry, scratch);
    Team team(inbox, largest_team == 1 ? 1 : geometry.team);
    unsigned together = threads / crew.lanes;
    int64_t slab = int64_t(blockIdx.x / team.members) * together + threadIdx.x / crew.lanes;
    Share share(geometry, pass.sources(), crew, team, slab, geometry.slabs % together == 0 || slab < geometry.slabs);

    wait_for_earlier_kernels();
    pass.run(share);
}

// One instance's interleaved slabs lie side by side in the same rows. Unless all are in flight at once, the memory's
// pages are read in scraps, and `rounds` is faster.
constexpr bool is_in_one_wave(View view, int64_t team) {
    int64_t most_runs = (team > 8 ? 10 << 20 : 14 << 20) / element_bytes / view.channels;
    return view.runs * inputs <= clamp(most_runs, 4096, 16384);
}

auto recipe() {
    auto view = view_of(n, c, spatial);
    auto slabs = view.instances * ceil_div(view.channels, most_planes);
    auto lanes = lanes_for(view);
    auto team = team_for(view);
    auto items = items_for(view);
    auto stashed = (items - 1) / batch;
    auto blocks = ceil_div(slabs, threads / lanes) * team;

    require_whole_vectors(view, greatest(width, natural_width()));
    require(items <= most_items, "the planes are too large for one block or cluster");
    require(items <= greatest(depth, register_items(width)) || blocks >= target.multiprocessors / 4,
            "there are too few planes to occupy the GPU");
    require(planar || !one_instance || is_in_one_wave(view, team), "the slabs are too large to run side by side");
    require(tensors_aligned(width * element_bytes), "the tensors must be aligned to a vector, of up to 16 bytes");

    Workspace per_plane{wide, {per_plane_terms()}};
    launch(normalise, blocks, threads, shared(stashed * batch_bytes), cluster(team), dependent);
    finish_over_batch();
}
