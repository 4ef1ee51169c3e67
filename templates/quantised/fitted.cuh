// The knobs and the recipe of the templates for aligned tensors, which give only their `crew`.

constexpr bool takes_vectors = true;

constexpr int batch =
    knob({least(planned_samples, 4), least(planned_samples, 8), least(planned_samples, 16)}, best_cut({crew}).batch);
constexpr int members = knob({1, 2, 3, 4, 5, 6, 7, 8}, best_cut({crew, batch}).members);
constexpr int seats = knob({1, 2, 3, 4, 6, 8}, best_cut({crew, batch, members}).seats);
constexpr int best_tiles = best_cut({crew, batch, members, seats}).warp_tiles;
constexpr int warp_tiles = knob({ceil_div(best_tiles, 4), ceil_div(best_tiles, 2), best_tiles}, best_tiles);
constexpr Cut cut{crew, batch, members, seats, warp_tiles};
static_assert(is_known ? is_possible(cut) : members == 1 && warps_of(cut) <= 16, "the cut does not fit this GPU");

constexpr int stages = knob({2, 3, 4}, stages_for(cut));
static_assert(shared_bytes(cut, stages, planned_strands) <= shared_limit, "the stages do not fit in shared memory");
constexpr int lead = knob({1, 2, 3}, lead_for(cut));
constexpr int through_l1 = knob({0, 1}, shared_bytes(cut, stages, planned_strands) < target.shared_per_block / 7 * 6);
constexpr int most_held = knob({4, most_held_for(cut)}, most_held_for(cut));
constexpr int kept_groups = knob({0, kept_groups_for(cut, most_held)}, kept_groups_for(cut, most_held));

// While a call ends, the next one's blocks would crowd onto the multiprocessors that are free first.
constexpr int is_alone = knob({0, 1}, waves_of(cut) == 1 && is_known && planned_rounds * warp_tiles > 1);

#include "stream.cuh"

auto recipe() {
    require(aligned(weight, 16) && aligned(x, 4 * size_of(dtype)),
            "weight must be aligned to 16 bytes, and x to 4 elements");
    launch_stream();
}
