#include "draw.h"

#include <stdlib.h>
#include <string.h>

#include "failure.h"
#include "random.h"
#include "scout.h"

static void add_place(Places *places, Place place) {
    places->items = reallocate(places->items, places->count + 1, sizeof place);
    places->items[places->count++] = place;
}

/* ---- Inside ---- */

/* A place, with the traits of all the finds that led to it. */
typedef struct {
    Place place;
    Traits traits;
    unsigned breadth; /* the axes above 1 */
    bool is_chosen;
} Choice;

typedef struct {
    Choice *items;
    size_t count;
} Choices;

/* The smaller comes first, and so wins a tie. */
static int by_size(const void *first, const void *second) {
    const Find *a = first, *b = second;
    if (a->place.size != b->place.size)
        return a->place.size < b->place.size ? -1 : 1;
    int order = memcmp(&a->place.point, &b->place.point, sizeof(Point));
    return order ? order : (a->reason > b->reason) - (a->reason < b->reason);
}

static Choice new_choice(const Terrain *terrain, Place place, int64_t budget) {
    Choice choice = {.place = place};
    for (unsigned i = 0; i < terrain->axis_count; i++)
        choice.breadth += place.point.fields[terrain->axes[i]] > 1;
    add_traits_of(terrain, &place, &choice.traits);
    if (place.size > budget / 8 && !place.is_empty)
        add_trait(&choice.traits, make_trait(BULK, 0, 0, 0));
    return choice;
}

static Choices merge_finds(const Terrain *terrain, Finds finds, int64_t budget) {
    Choices choices = {allocate(finds.count, sizeof(Choice)), 0};
    qsort(finds.items, finds.count, sizeof *finds.items, by_size);
    for (const Find *find = finds.items; find < finds.items + finds.count; find++) {
        bool is_new = find == finds.items || memcmp(&find->place.point, &find[-1].place.point, sizeof(Point)) != 0;
        Choice *choice = &choices.items[is_new ? choices.count++ : choices.count - 1];
        if (is_new)
            *choice = new_choice(terrain, find->place, budget);
        if (find->reason && (is_new || find->reason != find[-1].reason))
            add_trait(&choice->traits, find->reason);
    }
    return choices;
}

/* A trait's worth falls steeply each time that it is met, so that it counts again only once the others have been. A
 * large key must bring more than a small one: 8 times as much, if it takes the whole budget. One with dimensions of 1
 * must too, as those hide mistakes in indexing. */
static double appeal_of(const Choice *choice, const uint8_t *times_met, int64_t budget) {
    double worth = 0;
    for (const Trait *trait = choice->traits.items; trait < choice->traits.items + choice->traits.count; trait++)
        worth += worth_of(*trait) / (double)(UINT64_C(1) << 12 * times_met[*trait]);
    return worth * (1 + choice->breadth) / (1 + 7 * (double)choice->place.size / (double)budget);
}

static Choice *best_choice(Choices choices, const uint8_t *times_met, int64_t budget) {
    Choice *best = NULL;
    double best_appeal = -1;
    for (Choice *choice = choices.items; choice < choices.items + choices.count; choice++) {
        double appeal = choice->is_chosen ? -1 : appeal_of(choice, times_met, budget);
        if (appeal > best_appeal) {
            best = choice;
            best_appeal = appeal;
        }
    }
    return best;
}

static Places choose_inside(Choices choices, Effort effort) {
    enum { MOST_TIMES = 4 };
    Places places = {0};
    uint8_t *times_met = allocate(TRAIT_COUNT, 1);
    for (Choice *best; places.count < effort.keys && (best = best_choice(choices, times_met, effort.budget));) {
        best->is_chosen = true;
        add_place(&places, best->place);
        for (size_t i = 0; i < best->traits.count; i++)
            times_met[best->traits.items[i]] += times_met[best->traits.items[i]] < MOST_TIMES;
    }
    free(times_met);
    return places;
}

/* The largest that is cheap enough for every case, or else the smallest. An empty one would show nothing. */
static int64_t fitness_to_lead(const Place *place, int64_t budget) {
    return place->is_empty ? INT64_MIN : place->size <= budget / 32 ? place->size : -place->size;
}

static void put_leader_first(Places places, int64_t budget) {
    for (size_t i = 1; i < places.count; i++)
        if (fitness_to_lead(&places.items[i], budget) > fitness_to_lead(&places.items[0], budget)) {
            Place leader = places.items[i];
            places.items[i] = places.items[0];
            places.items[0] = leader;
        }
}

/* ---- Outside ---- */

static bool is_answered(const Terrain *terrain, const Point *point) {
    kiln_plan plan;
    return kiln_make_key(terrain->pack, terrain->op, point->fields, terrain->op->fields.count, &plan.key) == KILN_OK &&
           kiln_select(&plan, terrain->device) == KILN_OK;
}

static bool has_point(const Places *places, const Point *point) {
    for (size_t i = 0; i < places->count; i++)
        if (memcmp(&places->items[i].point, point, sizeof *point) == 0)
            return true;
    return false;
}

/* One for each guard, axis and direction, among the valid neighbours of the places inside. */
static void add_outside(const Terrain *terrain, Effort effort, Places *places) {
    Traits crossed = {0};
    for (size_t inside = places->count, i = 0; i < inside; i++)
        for (unsigned way = 0; way < 2 * terrain->axis_count && 4 * crossed.count < effort.keys; way++) {
            unsigned axis = terrain->axes[way / 2];
            int direction = way % 2 ? -1 : 1;
            Point from = places->items[i].point;
            Place next =
                nearest_place(terrain, moved(from, axis, from.fields[axis] + direction), axis, direction, OUTSIDE);
            Trait crossing = make_trait(GUARD, axis, next.guard, way % 2);
            if (next.standing == OUTSIDE && next.size <= effort.budget && !next.is_empty &&
                !has_trait(&crossed, crossing) && !has_point(places, &next.point) &&
                is_answered(terrain, &next.point)) {
                add_trait(&crossed, crossing);
                add_place(places, next);
            }
        }
    free(crossed.items);
}

/* Variants of one shape draw the same numbers, and so share many keys and the reference's results for those. */
static uint64_t seed_for(const Terrain *terrain, uint64_t seed) {
    for (uint32_t i = 0; i < terrain->op->fields.count; i++)
        seed = random_bits(seed, (uint64_t)terrain->bounds[i].min);
    return seed;
}

Places draw_keys(const Terrain *terrain, Effort effort) {
    Finds finds = scout(terrain, seed_for(terrain, effort.seed), effort.budget, 2 * effort.keys);
    if (!finds.count)
        return (Places){0};
    Choices choices = merge_finds(terrain, finds, effort.budget);
    Places places = choose_inside(choices, effort);
    put_leader_first(places, effort.budget);
    if (!(terrain->variant->flags & PACK_CANDIDATE)) /* lookup knows nothing of a candidate's guards */
        add_outside(terrain, effort, &places);
    for (size_t i = 0; i < choices.count; i++)
        free(choices.items[i].traits.items);
    free(choices.items);
    free(finds.items);
    return places;
}
