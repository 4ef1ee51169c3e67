// From the strands' totals to y. The cluster's patches are dealt to its blocks, and each warp sends its own there.

#include "epilogue/entry.cuh"
#include "epilogue/store.cuh"

struct Output {
    const Element<param_dtype> *bias;
    const Value *residual;
    Value *y;
    float alpha, beta, slope;
};

constexpr int patches = seats * warp_tiles * groups;

class Gather {
  public:
    __device__ Gather(const Place &place, Patch *inbox, Mailbox &mailbox)
        : place(place), inbox(inbox), mailbox(mailbox) {
        if (members > 1 && threadIdx.x == 0) {
            mailbox.open();
            mailbox.expect(own_patches() * int(place.strands) * patch_bytes);
        }
        if (members > 1)
            cluster_arrive_unordered();
    }

    // Waits until all blocks can take letters.
    __device__ void open() const {
        if (members > 1)
            cluster_wait();
    }

    __device__ void send(int tile, const Totals &totals) const {
#pragma unroll
        for (int group = 0; group < groups; group++) {
            unsigned patch = (place.seat * warp_tiles + tile) * groups + group;
            if (members > 1)
                mailbox.send(patch % members, letter(patch / members, place.strand), totals.patches[group]);
            else
                letter(patch, place.strand) = totals.patches[group];
        }
    }

    __device__ void store(const Output &output) const {
        members > 1 ? mailbox.wait(0) : __syncthreads();
#pragma unroll 1
        for (int own = place.warp; own < own_patches(); own += place.warps())
            store_patch(output, own);
    }

  private:
    const Place &place;
    Patch *inbox;
    Mailbox &mailbox;

    __device__ int own_patches() const { return unsigned(patches - place.member + members - 1) / members; }
    __device__ Patch &letter(int own, int strand) const {
        return inbox[(own * int(place.strands) + strand) * warp_size + place.lane];
    }

    __device__ void store_patch(const Output &output, int own) const {
        constexpr int size = 2 * lane_samples;
        unsigned patch = own * members + place.member;
        int row = patch / groups * tile_rows + place.octant();
        int sample = patch % groups * group_samples + place.quarter() * lane_samples;
        auto offset = [&](int i) {
            return (place.first_sample + sample + i / 2) * place.n + place.first_row + row + i % 2 * 8;
        };
        auto exists = [&](int i) {
            return sample + i / 2 < batch && place.has_sample(sample + i / 2) &&
                   (has_whole_clusters || row + i % 2 * 8 < place.rows());
        };

        Entry<param_dtype> bias[size];
        Entry<dtype> old[size], residual[size];
#pragma unroll
        for (int i = 0; i < size; i++) {
            bias[i].load(output.bias, place.first_row + row + i % 2 * 8, exists(i));
            old[i].load(output.y, offset(i), exists(i) && output.beta != 0);
            residual[i].load(output.residual, offset(i), exists(i));
        }

        Patch sum = letter(own, 0);
        for (int strand = 1; strand < int(place.strands); strand++) {
            Patch term = letter(own, strand);
#pragma unroll
            for (int i = 0; i < size; i++)
                sum.at[i / 2][i % 2] += term.at[i / 2][i % 2];
        }

        Epilogue<act, Reuse::likely> epilogue{output.y, output.residual, output.beta, output.slope};
#pragma unroll
        for (int i = 0; i < size; i++) {
            float result = output.alpha * (sum.at[i / 2][i % 2] + bias[i].value());
            result = fmaf(output.beta, old[i].value(), result) + residual[i].value();
            epilogue.store_activated(Array<float, 1>{{result}}, offset(i), exists(i));
        }
    }
};
