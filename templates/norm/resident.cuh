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
constexpr int streaming = knob({0, 1, 2, 3}, 0);
constexpr int overlap = knob({0, 1, 2}, 1);
constexpr int most_team = target.sm >= 90 ? 16 : 1;

constexpr int64_t vectors_in(int64_t elements) { return slab_rows(elements, width) * columns; }
constexpr int64_t lanes_for(int64_t elements) {
    return clamp(bit_ceil(ceil_div(vectors_in(elements), depth)), fewest_lanes(columns, width), threads);
}
constexpr int64_t team_for(int64_t elements) {
    return least(bit_ceil(ceil_div(vectors_in(elements), depth * threads)), most_team);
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

// The blocks of a cluster, which read each other's shared memory.
struct Team {
    using Board = Tally<1>[2][slab_planes(columns, width)];
    Board &board;
    unsigned member;
    int round = 0; // a pass reduces at most twice

    __device__ void post(int plane, const Tally<1> &tally) { board[round][plane] = tally; }
    __device__ Tally<1> posted(int plane, int by) const { return in_block(board[round - 1][plane], by); }

    template <class Work>
    __device__ void sync(Work) {
        cluster_sync();
        round++;
    }
};

#include "share.cuh"

__global__ void __launch_bounds__(threads) normalise(Pass pass, Geometry geometry) {
    __shared__ Scratch scratch;
    __shared__ Team::Board board;
    unsigned lanes = geometry.lanes, members = geometry.team, together = threads / lanes;
    int64_t slab = int64_t(blockIdx.x / members) * together + threadIdx.x / lanes;
    Team team{board, blockIdx.x % members};
    Share share(geometry, pass.sources(), scratch, team, slab, geometry.slabs % together == 0 || slab < geometry.slabs);

    wait_for_earlier_kernels();
    if (overlap == 1)
        let_later_kernels_start();
    pass.run(share);
    if (members > 1)
        cluster_meet();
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
