// The kernel of all qgemv templates. The weights stream through once, and meet the activations on the tensor cores.

#include "place.cuh"

#include "feed.cuh"

#include "columns.cuh"

#include "product.cuh"

#include "gather.cuh"

constexpr int most_threads = warps_of(cut) * warp_size;

__device__ inline void team_sync() { seats == 1 ? __syncwarp() : __syncthreads(); }

// The clusters share out the activations, which other calls may have pushed out of L2.
__device__ inline void announce_activations(const Place &place, const Value *x) {
    constexpr int piece = 4096 / sizeof(Value);
    int64_t first = int64_t(blockIdx.x) * piece, size = place.m * place.k;
    if (threadIdx.x == 0)
        for (; first < size; first += int64_t(gridDim.x) * piece)
            prefetch_range(x + first, least(size - first, piece) * sizeof(Value));
}

__global__ void __launch_bounds__(most_threads, 1)
    multiply(Geometry geometry, const Value *x, const uint8_t *weight, Output output) {
    __shared__ Mailbox mailbox;
    Place place(geometry);
    uint8_t *rings = dynamic_shared<uint8_t>(), *all_columns = rings + place.warps() * ring_bytes;
    Feed feed(place, weight, rings + place.warp * ring_bytes);
    Columns columns(place, x, all_columns + place.team * Columns::bytes);
    Gather gather(place, reinterpret_cast<Letter *>(all_columns + place.teams() * Columns::bytes), mailbox);

    // The call before this one may still be running, and may yet write the tensors. L2 stays coherent with that.
    announce_activations(place, x);
    feed.announce();
    wait_for_earlier_kernels();

    columns.request(0);
#pragma unroll 1
    for (int stage = 0; stage < stages; stage++)
        feed.request();
    let_later_kernels_start();
    gather.open();

    Totals totals[warp_tiles] = {};
#pragma unroll 1
    for (int round = 0; round < int(place.rounds); round++) {
        if (round > 0)
            team_sync();
        columns.fill(round);
        team_sync();
        Operand operand(columns);
#pragma unroll 1
        for (int tile = 0; tile < warp_tiles; tile++) {
            feed.wait_for_oldest();
            Totals total = place.rounds == 1 ? Totals{} : totals[0];
            if (place.has_stretch(round))
                add_item(total, place, feed, round, operand);
            __syncwarp();
            feed.request();
            if (round == place.rounds - 1)
                gather.send(tile, total);

                // The totals go round, which keeps them in registers though the loop is not unrolled.
#pragma unroll
            for (int i = 0; i < warp_tiles; i++)
                totals[i] = i + 1 < warp_tiles ? totals[(i + 1) % warp_tiles] : total;
        }
    }
    gather.store(output);
}

inline auto launch_stream() {
    auto strands = strands_for(k);
    auto rounds = rounds_for(k);
    auto batches = greatest(ceil_div(m, batch), 1);
    auto blocks = m == 0 ? 0 : ceil_div(n, cluster_rows) * batches * members;
    auto half = is_alone && target.sm >= 90 ? device.shared_per_multiprocessor / 2 : 0;
    launch(multiply, blocks, strands / members * seats * warp_size,
           shared(greatest(shared_bytes(cut, stages, strands), half)), cluster(members), dependent);
}
