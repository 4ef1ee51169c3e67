#include "scout.h"

#include <stdlib.h>

#include "failure.h"
#include "random.h"

typedef struct {
    const Terrain *terrain;
    int64_t budget;
    uint64_t seed, draws;
    Finds finds;
} Scout;

static void keep(Scout *scout, Place place, Trait reason) {
    Finds *finds = &scout->finds;
    if ((finds->count & (finds->count - 1)) == 0) /* the capacity is a power of two */
        finds->items = reallocate(finds->items, finds->count ? 2 * finds->count : 1, sizeof *finds->items);
    finds->items[finds->count++] = (Find){place, reason};
}

static bool is_affordable(const Scout *scout, const Place *place) {
    return place->standing == INSIDE && place->size <= scout->budget;
}

/* ---- Seeded places ---- */

static uint64_t draw_below(Scout *scout, uint64_t limit) { return random_bits(scout->seed, scout->draws++) % limit; }

/* Of up to about so many bits, and as likely short as long. Most are primes, as far as the bound allows. */
static int64_t draw_dimension(Scout *scout, unsigned axis, unsigned most_bits) {
    const pack_bound *bound = &scout->terrain->bounds[axis];
    uint64_t power = UINT64_C(1) << draw_below(scout, most_bits);
    int64_t count = (int64_t)(power + draw_below(scout, power));
    if (draw_below(scout, 4))
        while (!is_prime(count))
            count++;
    int64_t least = least_positive(bound) / bound->multiple_of;
    int64_t most = (bound->max < LARGEST_DIMENSION ? bound->max : LARGEST_DIMENSION) / bound->multiple_of;
    if ((count < least || count > most) && least <= most)
        count = least + count % (most - least + 1);
    return (count < most ? count : most) * bound->multiple_of;
}

/* Keeps what it can of a drawn value: first by moving that, and then by moving the dimensions that depend on it. */
static Place try_dimension(Scout *scout, const Place *from, unsigned axis, unsigned most_bits) {
    Point point = moved(from->point, axis, draw_dimension(scout, axis, most_bits));
    Place place = nearest_place(scout->terrain, point, axis, 1, INSIDE);
    return is_affordable(scout, &place) ? place : settle(scout->terrain, point, axis);
}

/* The axes take turns at going first, since the first has the most of the budget. */
static Place wander(Scout *scout, Place place) {
    const Terrain *terrain = scout->terrain;
    uint64_t first = draw_below(scout, terrain->axis_count);
    for (unsigned i = 0; i < terrain->axis_count; i++) {
        unsigned axis = terrain->axes[(first + i) % terrain->axis_count];
        unsigned room = 64 - (unsigned)__builtin_clzll((uint64_t)(scout->budget / (place.size + 1)) | 2);
        for (unsigned bits = room; bits > 1; bits /= 2) {
            Place next = try_dimension(scout, &place, axis, bits);
            if (is_affordable(scout, &next) && !next.is_empty) {
                place = next;
                break;
            }
        }
    }
    return place;
}

/* ---- The smallest place ---- */

static Place shrink(const Terrain *terrain, Place place) {
    for (unsigned i = 0; i < terrain->axis_count && place.standing == INSIDE; i++) {
        unsigned axis = terrain->axes[i];
        for (int64_t step = place.point.fields[axis] / 2; step > 0;) {
            int64_t value = place.point.fields[axis] - step;
            Place next = nearest_place(terrain, moved(place.point, axis, value), axis, -1, INSIDE);
            if (next.standing == INSIDE && next.point.fields[axis] > 0 && !next.is_empty && next.size <= place.size)
                place = next;
            else
                step /= 2;
        }
    }
    return place;
}

/* It starts from the least of each dimension, then from the typical key, then from seeded ones. */
static Place find_smallest(Scout *scout) {
    enum { LEAST, TYPICAL, STARTS = 24, START_BITS = 16 };
    const Terrain *terrain = scout->terrain;
    Place best = {.standing = INVALID};
    for (int start = 0; start < STARTS && !is_affordable(scout, &best); start++) {
        Point point = typical_point(terrain);
        for (unsigned i = 0; i < terrain->axis_count && start != TYPICAL; i++) {
            unsigned axis = terrain->axes[i];
            point.fields[axis] =
                start == LEAST ? least_positive(&terrain->bounds[axis]) : draw_dimension(scout, axis, START_BITS);
        }
        Place place = shrink(terrain, settle(terrain, point, PACK_NONE));
        if (place.standing == INSIDE && (best.standing != INSIDE || place.size < best.size))
            best = place;
    }
    return best;
}

/* Nearly as small, but with more than one of everything. */
static Place broaden(const Scout *scout, Place place) {
    for (unsigned i = 0; i < scout->terrain->axis_count; i++) {
        unsigned axis = scout->terrain->axes[i];
        if (place.point.fields[axis] != 1)
            continue;
        Place next = settle(scout->terrain, moved(place.point, axis, 2), axis);
        place = is_affordable(scout, &next) ? next : place;
    }
    return place;
}

/* ---- Walking along an axis ---- */

/* Positions on it count the multiples that the variant's bound allows. */
typedef struct {
    Scout *scout;
    Point through;
    unsigned axis;
    int64_t unit;
} Line;

static Point point_on(const Line *line, int64_t position) {
    return moved(line->through, line->axis, position * line->unit);
}

/* Where the value is not inside, the next that is, in that direction, stands for it. */
static void offer(const Line *line, int64_t value, int direction, Trait reason) {
    if (value < 0)
        return;
    Place place =
        nearest_place(line->scout->terrain, moved(line->through, line->axis, value), line->axis, direction, INSIDE);
    if (is_affordable(line->scout, &place))
        keep(line->scout, place, place.is_empty ? 0 : reason);
}

/* The recipe has changed from the position before. Two on each side are one below, equal and one above a tile,
 * whether its division rounds up or down. */
static void offer_edge(const Line *line, int64_t position, unsigned step, unsigned regime) {
    for (int offset = -2; offset < 2; offset++) {
        TraitKind kind = offset < -1 || offset > 0 ? NEAR_EDGE : step == SERVING ? GUARD : EDGE;
        offer(line, (position + offset) * line->unit, offset < 0 ? -1 : 1,
              make_trait(kind, line->axis, step, 2 * regime + (offset >= 0)));
    }
}

/* The last step that has changed at `here`, of those that have also changed by `far`; or -1. The others come and go, as
 * a remainder does, and would lead a bisection astray. */
static int find_change(const Regimes *near, const Regimes *here, const Regimes *far) {
    int step = SERVING;
    while (step >= 0 && (near->of[step] == here->of[step] || near->of[step] == far->of[step]))
        step--;
    return step;
}

static void find_edges(const Line *line, int64_t low, int64_t high) {
    enum { MOST_EDGES = 4 };
    const Terrain *terrain = line->scout->terrain;
    Regimes near = regimes_at(terrain, point_on(line, low)), far = regimes_at(terrain, point_on(line, high));
    for (int edges = 0; edges < MOST_EDGES && find_change(&near, &far, &far) >= 0; edges++) {
        int64_t edge = high;
        Regimes beyond = far;
        while (edge - low > 1) {
            int64_t middle = low + (edge - low) / 2;
            Regimes here = regimes_at(terrain, point_on(line, middle));
            if (find_change(&near, &here, &far) < 0) {
                low = middle;
            } else {
                edge = middle;
                beyond = here;
            }
        }
        int step = find_change(&near, &beyond, &far);
        offer_edge(line, edge, (unsigned)step, beyond.of[step]);
        low = edge;
        near = beyond;
    }
}

static void offer_landmarks(const Line *line) {
    const Terrain *terrain = line->scout->terrain;
    const pack_bound *bound = &terrain->bounds[line->axis];
    offer(line, bound->min, 1, make_trait(GUARD, line->axis, 0, 0));
    if (bound->max < LARGEST_DIMENSION)
        offer(line, bound->max, -1, make_trait(GUARD, line->axis, 0, 1));
    static const int64_t small[] = {1, 2, 3, 7};
    for (size_t i = 0; i < sizeof small / sizeof *small; i++)
        offer(line, small[i], 1, 0);
    for (uint32_t i = 0; i < terrain->variant->knobs.count; i++)
        for (int64_t offset = -1; offset <= 1; offset++)
            offer(line, KILN_RECORDS(terrain->pack, terrain->variant, knobs)[i].value + offset, offset < 0 ? -1 : 1, 0);
}

/* It looks for edges between one power of two and the next, since rules about multiples mostly hold at those. */
static void walk(Scout *scout, Point through, unsigned axis) {
    const pack_bound *bound = &scout->terrain->bounds[axis];
    Line line = {scout, through, axis, bound->multiple_of};
    offer_landmarks(&line);
    int64_t low = least_positive(bound) / line.unit;
    int64_t last = (bound->max < LARGEST_DIMENSION ? bound->max : LARGEST_DIMENSION) / line.unit;
    while (low < last && place_at(scout->terrain, point_on(&line, low)).size <= scout->budget) {
        int64_t power = kiln_apply(PACK_BIT_CEIL, low + 1, 0, 0), high = power < last ? power : last;
        find_edges(&line, low, high);
        low = high;
    }
}

static void walk_all_axes(Scout *scout, Point through) {
    for (unsigned i = 0; i < scout->terrain->axis_count; i++)
        walk(scout, through, scout->terrain->axes[i]);
}

/* Some branches need several dimensions past their edges at once. So each place that was the first to take a branch,
 * or to run a launch, is a new start. */
static void follow_branches(Scout *scout) {
    enum { MOST_WALKS = 96 };
    Traits taken = {0}, traits = {0};
    for (size_t i = 0, walks = 0; i < scout->finds.count && walks < MOST_WALKS; i++) {
        Place place = scout->finds.items[i].place;
        size_t before = taken.count;
        traits.count = 0;
        add_traits_of(scout->terrain, &place, &traits);
        for (const Trait *trait = traits.items; trait < traits.items + traits.count; trait++)
            if (kind_of_trait(*trait) <= BRANCH && !has_trait(&taken, *trait))
                add_trait(&taken, *trait);
        if (taken.count > before && i > 0 && !place.is_empty) {
            walk_all_axes(scout, place.point);
            walks += scout->terrain->axis_count;
        }
    }
    free(taken.items);
    free(traits.items);
}

Finds scout(const Terrain *terrain, uint64_t seed, int64_t budget, unsigned wanders) {
    Scout scout = {terrain, budget, seed, 0, {0}};
    Place smallest = find_smallest(&scout);
    if (smallest.standing == INSIDE)
        keep(&scout, smallest, 0);
    if (!is_affordable(&scout, &smallest) || !terrain->axis_count)
        return scout.finds;
    walk_all_axes(&scout, smallest.point);
    walk_all_axes(&scout, broaden(&scout, smallest).point);
    follow_branches(&scout);
    for (unsigned i = 0; i < wanders; i++) {
        Place start = wander(&scout, smallest);
        keep(&scout, start, 0);
        walk(&scout, start.point, terrain->axes[i % terrain->axis_count]);
    }
    return scout.finds;
}
