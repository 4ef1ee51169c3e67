// A team of the blocks of one cluster. Each sends its tallies to all, and all merge them alike.

class Team {
  public:
    struct Inbox {
        Letter letters[largest_team][most_planes | 1]; // an odd row spreads them over the banks
        Mailbox mailbox;
    };
    const unsigned members, member;

    __device__ Team(Inbox &inbox, unsigned members) : members(members), member(blockIdx.x % members), inbox(inbox) {
        if (members == 1)
            return;
        if (threadIdx.x == 0)
            inbox.mailbox.open();
        cluster_arrive_unordered();
    }

    // From each block's tally of a plane to the whole plane's, in its owners.
    template <class Rule, class Work>
    __device__ Tally<1> combine(const Crew &crew, const Tally<1> &tally, Work /* meanwhile */) {
        if (deliveries > 0)
            cluster_arrive(); // this thread has read the letters before
        cluster_wait();
        if (threadIdx.x == 0)
            inbox.mailbox.expect(members * most_planes * sizeof(Letter));
        Letter letter = Letter::of(tally, 0);
#pragma unroll 1 // unrolled, it takes dozens of registers
        for (unsigned to = 0; crew.owns() && to < members; to++) {
            for (int i = 0; i < Letter::size; i++)
                inbox.mailbox.send(to, inbox.letters[member][crew.duty].pieces[i], letter.pieces[i]);
        }
        unsigned delivery = deliveries++;
        if (!crew.helps())
            return tally;
        inbox.mailbox.wait(delivery);
        return merge_entries<Rule, 1>(crew.helpers, members, [&](unsigned from, Tally<1> &entry) {
            entry = inbox.letters[from][crew.duty].tally();
            return true;
        });
    }

  private:
    Inbox &inbox;
    unsigned deliveries = 0;
};
