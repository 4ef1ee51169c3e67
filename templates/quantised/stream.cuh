// The kernel of all qgemv templates. The weights stream through once, and meet the activations on the tensor cores.

#include "place.cuh"

#include "feed.cuh"

#include "columns.cuh"

#include "product.cuh"

#include "gather.cuh"

// Shared memory has the warps' rings, the teams' columns and the inbox, which may take the others' place at the end.
constexpr int64_t working_bytes(int64_t teams) { return teams * (seats * ring_bytes + Columns::bytes); }
constexpr int64_t shared_bytes(int64_t strands) {
    return inbox_is_apart ? working_bytes(strands / members) + inbox_bytes(strands)
                          : greatest(working_bytes(strands / members), inbox_bytes(strands));
}

constexpr int most_teams = (is_fixed ? strands_for(k.typical, n.typical) : most_strands) / members;
constexpr int most_threads = most_teams * seats * warp_size;

__device__ inline void team_sync() { seats == 1 ? __syncwarp() : __syncthreads(); }

// The clusters share out the activations, which other calls may have pushed out of L2.
__device__ inline void announce_activations(const Place &place, const Value *x) {
    constexpr int piece = 4096 / sizeof(Value);
    int64_t first = int64_t(blockIdx.x) * piece, size = place.m * place.k;
    if (threadIdx.x == 0)
        for (; first < size; first += int64_t(gridDim.x) * piece)
            prefetch_range(x + first, least(size - first, piece) * sizeof(Value));
}

__global__ void __launch_bounds__(most_threads, resident)
    multiply(Geometry geometry, const Value *x, const uint8_t *weight, Output output) {
    __shared__ Mailbox mailbox;
    Place place(geometry);
    uint8_t *memory = dynamic_shared<uint8_t>();
    Feed feed(place, weight, memory + place.warp * ring_bytes);
    Columns columns(place, x, memory + place.warps() * ring_bytes + place.team * Columns::bytes);
    Gather gather(place, reinterpret_cast<Patch *>(memory + (inbox_is_apart ? working_bytes(place.teams()) : 0)),
                  mailbox);

    // The call before this one may still be running, and may yet write the tensors. L2 stays coherent with that.
    if (handover == 1000)
        let_later_kernels_start();
    announce_activations(place, x);
    feed.announce(0, lead);
    wait_for_earlier_kernels();

    columns.request(0);
#pragma unroll 1
    for (int item = 0; item < stages; item++)
        feed.request(item);

    Totals totals[items_per_round] = {};
#pragma unroll 1
    for (int round = 0; round < int(place.rounds); round++) {
        if (round > 0)
            team_sync();
        if (round == 0 && handover >= feed.items())
            let_later_kernels_start();
        columns.fill(round);
        team_sync();
#pragma unroll 1
        for (int item = round * items_per_round; item < (round + 1) * items_per_round; item++) {
            if (rolling)
                feed.announce(item + lead, 1);
            if (item == feed.items() - handover)
                let_later_kernels_start();
            feed.wait_for_oldest();
            Totals total = totals[0];
            if (place.weights_in(round) > 0)
                add_item(total, place, feed, item, columns);
            __syncwarp();
            feed.request(item + stages);

            // The totals go round, which keeps them in registers though the loop is not unrolled.
#pragma unroll
            for (int i = 0; i < items_per_round; i++)
                totals[i] = i + 1 < items_per_round ? totals[(i + 1) % items_per_round] : total;
        }
    }
    gather.send(totals);
    gather.store(output);
}

inline auto launch_stream() {
    auto strands = strands_for(k, n);
    auto rounds = rounds_for(k, n);
    auto batches = greatest(ceil_div(m, batch), 1);
    auto blocks = m == 0 ? 0 : ceil_div(n, cluster_rows) * batches * members;
    launch(multiply, blocks, strands / members * seats * warp_size, shared(shared_bytes(strands)), cluster(members),
           dependent);
}
