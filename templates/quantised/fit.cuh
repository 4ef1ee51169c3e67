// Chooses the cut for a known matrix, as the one that a model of the kernel expects to be fastest. The model's
// constants are fitted to times on an H100.

#include "cut.cuh"

constexpr bool is_known = k.fixed && n.fixed;
constexpr int64_t planned_rounds = rounds_for(k.typical), tiles = greatest(ceil_div(n.typical, tile_rows), 1);
constexpr int64_t planned_samples = greatest(m.max <= 16 ? m.max : round_up(m.typical, 4), 1);

// With a multiprocessor for each block. Clusters of more than two leave some idle.
constexpr int64_t clusters_at_once(int64_t members) {
    constexpr int of_132[] = {132, 66, 39, 30, 22, 17, 15, 15};
    return greatest(target.multiprocessors * of_132[members - 1] / 132, 1);
}
constexpr int64_t batches_of(Cut cut) { return ceil_div(planned_samples, cut.batch); }
constexpr int64_t waves_of(Cut cut) {
    return ceil_div(ceil_div(tiles, cut.seats * cut.warp_tiles) * batches_of(cut), clusters_at_once(cut.members));
}

// What a thread has left once it holds its sums, and between rounds its totals and the next activations.
constexpr int64_t spare_registers(Cut cut, int most_held = 4) {
    int64_t available = least(512 / ceil_div(warps_of(cut), 4) / 8 * 8, 248);
    int64_t held = 8 * least(ceil_div(cut.batch, cut.seats), most_held);
    int64_t carried = planned_rounds > 1 ? cut.warp_tiles * groups_of(cut) * 4 / parts + held : 0;
    if (cut.crew == 4) // a whole item's quads are on their way at once
        return available - (planned_rounds > 1 ? 120 : 104) - 4 * groups_of(cut) - carried;
    return available - (has_minimums ? 64 + 12 * groups_of(cut) : 80 + 16 * groups_of(cut)) - carried;
}

// About 20 items in flight keep a multiprocessor's share of the memory busy. With a single item, stages that stay
// empty make calls that overlap a tenth faster.
constexpr int stages_for(Cut cut) {
    int64_t items = planned_rounds * cut.warp_tiles;
    int64_t wanted = items > 1 ? least(clamp(ceil_div(18, warps_of(cut)), 2, 6), items) : warps_of(cut) > 8 ? 3 : 4;
    return stages_within(cut, is_known ? wanted : 2, shared_limit);
}

// The items that a warp asks L2 for at the start. The activations have to queue behind them.
constexpr int lead_for(Cut cut) {
    return warps_of(cut) == 16 || warps_of(cut) * cut.batch >= 48 ? 1 : warps_of(cut) >= 6 ? 2 : 3;
}

// The samples that a warp loads at once. If that is all of its share, a round need not wait for any.
constexpr int most_held_for(Cut cut) {
    return ceil_div(cut.batch, cut.seats) <= 8 && spare_registers(cut, 8) >= 32 ? 8 : 4;
}

constexpr int kept_groups_for(Cut cut, int most_held) {
    return is_known && cut.crew == 1 && cut.warp_tiles > 1
               ? clamp(spare_registers(cut, most_held) / 32, 0, groups_of(cut))
               : 0;
}

constexpr bool is_possible(Cut cut, int stages = 1) {
    if (cut.crew == 4 && (cut.seats % 4 != 0 || groups_of(cut) < 3))
        return false;
    return planned_strands % cut.members == 0 && (cut.members == 1 || target.sm >= 90) && warps_of(cut) <= 16 &&
           spare_registers(cut) >= 0 && shared_bytes(cut, stages, planned_strands) <= shared_limit;
}

// The time that a block takes to fetch its weights. It is longer where shared memory leaves little of L1, and where
// many warps ask at once.
constexpr double fetching_cycles(Cut cut) {
    double stretches = stretches_for(k.typical), tile_bytes = tile_rows * stretches * stretch_bytes;
    double of_all = tiles * tile_bytes / waves_of(cut) / (20.4 * target.multiprocessors);
    double of_one = cut.seats * cut.warp_tiles * tile_bytes / cut.members / 37;
    bool is_crowded = shared_bytes(cut, stages_for(cut), planned_strands) > 163 * 1024;
    return (of_all > of_one ? of_all : of_one) *
           (1 + 0.38 * is_crowded + 0.03 * warps_of(cut) + 0.17 * (cut.seats > 1));
}

constexpr double cycles_of(Cut cut) {
    double turns = ceil_div(warps_of(cut), 4) + 0.7; // on each of four schedulers
    double item = turns * ((has_minimums ? 225 : 385) + (cut.crew == 4 ? 90 : 125) * groups_of(cut));
    double computing = planned_rounds * (cut.warp_tiles * item + turns * 66 * ceil_div(cut.batch, cut.seats));
    double fetching = fetching_cycles(cut);

    // The two overlap, but for the first activations and the last item.
    double longer = computing > fetching ? computing : fetching, shorter = computing + fetching - longer;
    double ends = 2140 + 16 * planned_strands / cut.members * cut.batch + item / 2 + 320 * (cut.members > 1);
    return waves_of(cut) * (longer + 0.44 * shorter * shorter / longer + ends);
}

// The fewest tiles for each warp that get all done in so many waves.
constexpr int64_t tiles_for(Cut cut, int64_t waves) {
    return ceil_div(tiles, greatest(waves * clusters_at_once(cut.members) / batches_of(cut), 1) * cut.seats);
}

// The same for the fewest waves that fit.
constexpr int64_t even_tiles(Cut cut) {
    cut.warp_tiles = least(tiles_for(cut, 1), 32);
    while (cut.warp_tiles > 1 && !is_possible(cut, 2))
        cut.warp_tiles -= ceil_div(cut.warp_tiles, 8);
    return tiles_for(cut, waves_of(cut));
}

// A cut without tiles stands for none.
constexpr Cut faster_of(Cut best, Cut other) {
    return other.warp_tiles > 0 && (best.warp_tiles == 0 || cycles_of(other) < cycles_of(best)) ? other : best;
}

// The fastest cut that has the numbers given. After the crew, those left at 0 are chosen, and the tiles always are.
constexpr Cut search(Cut given) {
    int64_t crew = given.crew, batch = given.batch, members = given.members, seats = given.seats;
    Cut best{};
    if (batch == 0) {
        for (batch = least(planned_samples, 16); batch > 4; batch = bit_ceil(batch) / 2)
            best = faster_of(best, search({crew, batch}));
        best = faster_of(best, search({crew, batch}));
    } else if (members == 0) {
        for (members = 1; members <= 8; members++)
            best = faster_of(best, search({crew, batch, members}));
    } else if (seats == 0) {
        for (seats = crew; seats <= 8 && planned_strands % members == 0; seats += crew)
            best = faster_of(best, search({crew, batch, members, seats}));
    } else if (is_possible({crew, batch, members, seats, 1})) {
        best = {crew, batch, members, seats, even_tiles({crew, batch, members, seats})};
    }
    return best;
}

constexpr Cut best_cut(Cut given) {
    Cut best = is_known ? search(given) : Cut{};
    return best.warp_tiles > 0 ? best : plain_cut(shared_limit);
}
