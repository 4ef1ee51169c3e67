// A team of neighbouring blocks of a cooperative grid. Each pins its tallies to a board in the workspace, tagged with
// the number of the exchange, and polls for the others'. Teams do not wait for each other, so while one exchanges, the
// rest keep the memory busy.
//
// Two boards take turns: no block can be two exchanges ahead of one that has yet to read.

constexpr int letters_per_block = 2 * channels;

class Team {
  public:
    const unsigned members, member;

    __device__ Team(Letter *all_boards, unsigned members)
        : members(members), member(blockIdx.x % members),
          boards(all_boards + (blockIdx.x - member) * letters_per_block) {}

    // The workspace comes dirty. This is the grid's only barrier.
    template <class Work>
    __device__ void wipe_boards(Work meanwhile) {
        if (threadIdx.x < letters_per_block)
            boards[member * letters_per_block + threadIdx.x] = {};
        grid_sync(meanwhile);
    }

    // From each block's tally of a plane to the whole plane's, in its owners.
    template <class Rule, class Work>
    __device__ Tally<1> combine(const Crew &crew, Tally<1> tally, Work meanwhile) {
        exchanges++;
        unsigned part_tag = 2 * exchanges, total_tag = part_tag + 1;
        if (crew.owns())
            pin(crew.duty, member, Letter::of(tally, part_tag));
        meanwhile();

        auto merge_plane = [&](unsigned plane) {
            return merge_entries<Rule, 5>(
                warp_size, members, [&](unsigned from, Tally<1> &entry) { return read(plane, from, part_tag, entry); });
        };
        if constexpr (planar)
            return crew.helps() ? merge_plane(0) : tally;

        // It would take too long for every block to read every plane's letters, so a plane's are merged by one warp.
        for (unsigned plane = threadIdx.x / warp_size * members + member; plane < channels; plane += warps * members) {
            Tally<1> total = merge_plane(plane);
            if (threadIdx.x % warp_size == 0)
                pin(plane, 0, Letter::of(total, total_tag));
        }
        while (crew.owns() && !read(crew.duty, 0, total_tag, tally)) {
        }
        return tally;
    }

  private:
    Letter *boards;
    unsigned exchanges = 0;

    __device__ Letter &slot(unsigned plane, unsigned block) const {
        return boards[(exchanges % 2 * channels + plane) * members + block];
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
