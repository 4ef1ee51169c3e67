// A team of the blocks in one row of a cooperative grid. Each pins its tallies to a board in the workspace, tagged with
// the number of the exchange, and polls for the others'. Teams do not wait for each other, so while one exchanges, the
// rest keep the memory busy.
//
// Two boards take turns: no block can be two exchanges ahead of one that has yet to read.

constexpr int letters_per_block = 2 * most_planes;

class Team {
  public:
    const unsigned members, member;

    __device__ explicit Team(Letter *all_boards)
        : members(gridDim.x), member(blockIdx.x), boards(all_boards + blockIdx.y * members * letters_per_block) {}

    // The workspace comes dirty. Each block wipes the slots that it will write, and none reads before all have: the
    // grid's only barrier, which is long past by the first exchange.
    __device__ void wipe_boards() {
        if (members == 1)
            return;
        for (unsigned letter = threadIdx.x; letter < letters_per_block; letter += threads)
            boards[member * letters_per_block + letter] = {};
        wiped.arrive();
    }

    // From each block's tally of a plane to the whole plane's, in its owners.
    template <class Rule, class Work>
    __device__ Tally<1> combine(const Crew &crew, const Tally<1> &tally, Work meanwhile) {
        exchanges++;
        if (crew.owns())
            pin(crew.duty, member, Letter::of(tally, part_tag()));
        if (exchanges == 1)
            wiped.wait();
        meanwhile();

        if constexpr (planar)
            return crew.helps() ? merge_letters<Rule>(0) : tally;
        else
            return merge_once<Rule>(crew);
    }

  private:
    Letter *boards;
    GridBarrier wiped;
    unsigned exchanges = 0;

    __device__ unsigned part_tag() const { return 2 * exchanges; }
    __device__ unsigned total_tag() const { return 2 * exchanges + 1; }

    // By a whole warp, whose first lane gets the result.
    template <class Rule>
    __device__ Tally<1> merge_letters(unsigned plane) const {
        return merge_entries<Rule, 5>(
            warp_size, members, [&](unsigned from, Tally<1> &entry) { return read(plane, from, part_tag(), entry); });
    }

    // It would take too long for every block to read the letters of many planes. So one warp of the team merges a
    // plane's, and pins the total over its own block's.
    template <class Rule>
    __device__ Tally<1> merge_once(const Crew &crew) {
#pragma unroll 1
        for (unsigned plane = threadIdx.x / warp_size * members + member; plane < crew.slab_planes;
             plane += threads / warp_size * members) {
            Tally<1> total = merge_letters<Rule>(plane);
            if (threadIdx.x % warp_size == 0)
                pin(plane, member, Letter::of(total, total_tag()));
        }
        Tally<1> total{};
        while (crew.owns() && !read(crew.duty, crew.duty % members, total_tag(), total)) {
        }
        return total;
    }

    __device__ Letter &slot(unsigned plane, unsigned block) const {
        return boards[block * letters_per_block + exchanges % 2 * most_planes + plane];
    }

    __device__ void pin(unsigned plane, unsigned block, const Letter &letter) {
        for (int i = 0; i < Letter::size; i++)
            store_whole(slot(plane, block).pieces[i], letter.pieces[i]);
    }

    __device__ bool read(unsigned plane, unsigned block, unsigned tag, Tally<1> &tally) const {
        Letter letter;
        for (int i = 0; i < Letter::size; i++)
            letter.pieces[i] = load_whole(slot(plane, block).pieces[i]);
        tally = letter.tally();
        return letter.tagged(tag);
    }
};
