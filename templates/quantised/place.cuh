// Which part of the product a warp has, by the variant's cut.

constexpr int groups = groups_of(cut);
constexpr int warp_rows = warp_tiles * tile_rows, cluster_rows = seats * warp_rows;
constexpr bool has_whole_clusters = n.multiple_of % cluster_rows == 0;
constexpr bool has_whole_rounds = k.fixed && k.typical == rounds_for(k.typical) * planned_strands * stretch_weights;

using Samples = Size<m>;
using Depth = Size<k>;
using Rows = Size<n>;

using Strands = Known<k.fixed, strands_for(k.typical)>;
using Rounds = Known<k.fixed, rounds_for(k.typical)>;
using Batches = Known<m.fixed || m.max <= batch, greatest(ceil_div(m.typical, batch), 1)>;

struct Geometry {
    Strands strands;
    Rounds rounds;
    Batches batches;
    Samples m;
    Depth k;
    Rows n;
};

struct Place : Geometry {
    int lane, warp, member, team, seat, strand;
    int64_t first_sample, first_row; // of the cluster

    __device__ Place(const Geometry &geometry) : Geometry(geometry) {
        lane = threadIdx.x % warp_size;
        warp = shuffle(threadIdx.x / warp_size, 0); // tells the compiler that all lanes agree
        member = blockIdx.x % members;
        team = unsigned(warp) / seats;
        seat = unsigned(warp) % seats;
        strand = member * teams() + team;
        first_sample = int64_t(blockIdx.x / members % unsigned(batches)) * batch;
        first_row = int64_t(blockIdx.x / members / unsigned(batches)) * cluster_rows;
    }

    __device__ int teams() const { return unsigned(strands) / members; }
    __device__ int warps() const { return teams() * seats; }
    __device__ int quarter() const { return lane % 4; }
    __device__ int octant() const { return lane / 4; }

    __device__ int stretch(int round) const { return round * int(strands) + strand; }

    // Only the last round can be short of a stretch, or of a part of one.
    __device__ bool has_stretch(int round) const {
        if (has_whole_rounds)
            return round < int(rounds);
        return stretch(round) < int(uint64_t(k + stretch_weights - 1) / stretch_weights);
    }
    __device__ int weights_in(int round) const {
        return int(least(k - int64_t(stretch(round)) * stretch_weights, stretch_weights));
    }

    __device__ bool has_sample(int sample) const { return batches == 1 ? sample < int(m) : first_sample + sample < m; }

    // How many of the cluster's rows exist.
    __device__ int rows() const { return has_whole_clusters ? cluster_rows : int(least(n - first_row, cluster_rows)); }
};
