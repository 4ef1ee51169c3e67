// From the strands' totals to y. They travel as letters, which are dealt to the cluster's blocks.

#include "epilogue/entry.cuh"
#include "epilogue/store.cuh"

struct Output {
    const Element<param_dtype> *bias;
    const Value *residual;
    Value *y;
    float alpha, beta, slope;
};

// A lane's share of a patch, or of two if that makes 16 bytes.
constexpr int letter_patches = letter_patches_of(cut), letter_size = letter_patches * lane_samples * 2;
struct alignas(letter_size * sizeof(float)) Letter {
    float at[letter_size];
};
constexpr int tile_letters = groups / letter_patches, letters = seats * warp_tiles * tile_letters;

class Gather {
  public:
    __device__ Gather(const Place &place, Letter *inbox, Mailbox &mailbox)
        : place(place), inbox(inbox), mailbox(mailbox) {
        if (members > 1 && threadIdx.x == 0) {
            mailbox.open();
            mailbox.expect(own_letters() * int(place.strands) * warp_size * sizeof(Letter));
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
        auto contents = bit_cast<Array<Letter, tile_letters>>(totals);
#pragma unroll
        for (int i = 0; i < tile_letters; i++) {
            unsigned number = (place.seat * warp_tiles + tile) * tile_letters + i;
            if (members > 1)
                mailbox.send(number % members, letter(number / members, place.strand), contents[i]);
            else
                letter(number, place.strand) = contents[i];
        }
    }

    __device__ void store(const Output &output) const {
        members > 1 ? mailbox.wait(0) : __syncthreads();
#pragma unroll 1
        for (int own = place.warp; own < own_letters(); own += place.warps())
            store_letter(output, own);
    }

  private:
    const Place &place;
    Letter *inbox;
    Mailbox &mailbox;

    __device__ int own_letters() const { return unsigned(letters - place.member + members - 1) / members; }
    __device__ Letter &letter(int own, int strand) const {
        return inbox[(own * int(place.strands) + strand) * warp_size + place.lane];
    }

    __device__ void store_letter(const Output &output, int own) const {
        unsigned number = own * members + place.member;
        auto row = [&](int i) { return int(number / tile_letters * tile_rows + place.octant() + i % 2 * 8); };
        auto sample = [&](int i) {
            int group = number % tile_letters * letter_patches + i / 2 / lane_samples;
            return group * group_samples + place.quarter() * lane_samples + i / 2 % lane_samples;
        };
        auto offset = [&](int i) { return (place.first_sample + sample(i)) * place.n + place.first_row + row(i); };
        auto exists = [&](int i) {
            return sample(i) < batch && place.has_sample(sample(i)) && (has_whole_clusters || row(i) < place.rows());
        };

        Entry<param_dtype> bias[letter_size];
        Entry<dtype> old[letter_size], residual[letter_size];
#pragma unroll
        for (int i = 0; i < letter_size; i++) {
            bias[i].load(output.bias, place.first_row + row(i), exists(i));
            old[i].load(output.y, offset(i), exists(i) && output.beta != 0);
            residual[i].load(output.residual, offset(i), exists(i));
        }

        Letter sum = letter(own, 0);
        for (int strand = 1; strand < int(place.strands); strand++) {
            Letter term = letter(own, strand);
#pragma unroll
            for (int i = 0; i < letter_size; i++)
                sum.at[i] += term.at[i];
        }

        Epilogue<act, Reuse::likely> epilogue{output.y, output.residual, output.beta, output.slope};
#pragma unroll
        for (int i = 0; i < letter_size; i++) {
            float result = output.alpha * (sum.at[i] + bias[i].value());
            result = fmaf(output.beta, old[i].value(), result) + residual[i].value();
            epilogue.store_activated(Array<float, 1>{{result}}, offset(i), exists(i));
        }
    }
};
