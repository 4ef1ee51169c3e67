// Each slab goes to part of a warp, a few warps, a block or (from sm_90) a cluster, and stays there between its one
// read and its one write.

#include "slabs.cuh"

constexpr int priority = 2;

constexpr int width = knob({1, 2, 4, 8}, natural_width());
constexpr int row_bytes = knob({32, 64, 128}, 64);
constexpr int columns = columns_for(row_bytes, width);
constexpr int threads = knob({128, 256, 512, 1024}, 256);
constexpr int depth = knob({2, 4, 8, 16, 32}, 8); // vectors for each thread, where the slab's size allows
constexpr int most_batch = knob({2, 4, 8}, 4);
constexpr int streaming = knob({0, 1}, !planar);
constexpr bool rereads = false;
constexpr int most_team = target.sm >= 90 ? 16 : 1;

constexpr int64_t vectors_in(int64_t elements) { return slab_rows(elements, width) * columns; }
constexpr int64_t lanes_for(int64_t elements) {
    return clamp(bit_ceil(ceil_div(vectors_in(elements), depth)), fewest_lanes(columns, width), threads);
}
constexpr int64_t team_for(int64_t elements) {
    return least(ceil_div(vectors_in(least(elements, 1 << 30)), depth * threads), most_team);
}
constexpr int64_t items_for(int64_t elements) {
    return ceil_div(vectors_in(elements), lanes_for(elements) * team_for(elements));
}

constexpr int64_t usual_items = items_for(spatial.typical);
constexpr int batch = spatial.fixed ? ceil_div(usual_items, ceil_div(usual_items, most_batch)) : most_batch;
constexpr int64_t batch_bytes = batch * inputs * threads * width * element_bytes;
constexpr int least_lanes = lanes_for(spatial.min);

struct Geometry {
    Known<n.fixed && c.fixed, n.typical * ceil_div(c.typical, slab_planes(columns, width))> slabs;
    Known<spatial.fixed, lanes_for(spatial.typical)> lanes;
    Known<spatial.fixed, team_for(spatial.typical)> team;
    Known<spatial.fixed, usual_items> items;
    Known<spatial.fixed, (usual_items - 1) / batch> stashed;
    Channels c;
    Elements spatial;
};

constexpr int largest_team = team_for(spatial.max);

#include "crew.cuh"
#include "cluster_team.cuh"
#include "share.cuh"

__global__ void __launch_bounds__(threads) normalise(Pass pass, Geometry geometry) {
    __shared__ Scratch scratch;
    __shared__ Team::Inbox inbox;
    unsigned lanes = geometry.lanes, members = largest_team == 1 ? 1 : geometry.team, together = threads / lanes;
    int64_t slab = int64_t(blockIdx.x / members) * together + threadIdx.x / lanes;
    Crew crew(lanes, scratch);
    Team team(inbox, members);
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

    require(planar || c % width == 0, "c={c} is not a whole number of 16-byte vectors");
    require(stashed <= 200 * 1024 / batch_bytes, "planes of spatial={spatial} do not fit on the chip");
    require(tensors_aligned(width * element_bytes), "the tensors must be 16-byte aligned");

    Workspace per_plane{wide, {per_plane_terms()}};
    launch(normalise, blocks, threads, shared(stashed * batch_bytes), cluster(team), dependent);
    finish_over_batch();
}
