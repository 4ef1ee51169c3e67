#include "traits.h"

#include "failure.h"

enum { DETAIL_BITS = 5, PART_BITS = 9, AXIS_BITS = 5 };
_Static_assert(DETAIL_BITS + PART_BITS + AXIS_BITS == TRAIT_KIND_SHIFT && PACK_MAX_SLOTS <= 1 << PART_BITS &&
                   PACK_MAX_FIELDS <= 1 << AXIS_BITS,
               "a trait's numbers must not overlap");

Trait make_trait(TraitKind kind, unsigned axis, unsigned part, unsigned detail) {
    return ((kind << AXIS_BITS | axis) << PART_BITS | part % (1 << PART_BITS)) << DETAIL_BITS | (detail + 1);
}

TraitKind kind_of_trait(Trait trait) { return (TraitKind)(trait >> TRAIT_KIND_SHIFT); }

double worth_of(Trait trait) {
    static const double worths[TRAIT_KIND_COUNT] = {
        [LAUNCH] = 4096, [BRANCH] = 128, [GUARD] = 128,  [BULK] = 128,    [EXTREME] = 64,
        [EDGE] = 32,     [TILING] = 8,   [LANDMARK] = 8, [NEAR_EDGE] = 2,
    };
    return worths[kind_of_trait(trait)];
}

void add_trait(Traits *traits, Trait trait) {
    if ((traits->count & (traits->count - 1)) == 0) /* the capacity is a power of two */
        traits->items = reallocate(traits->items, traits->count ? 2 * traits->count : 1, sizeof trait);
    traits->items[traits->count++] = trait;
}

bool has_trait(const Traits *traits, Trait trait) {
    for (size_t i = 0; i < traits->count; i++)
        if (traits->items[i] == trait)
            return true;
    return false;
}

bool is_prime(int64_t number) {
    for (int64_t divisor = 2; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

/* ---- The recipe's steps ---- */

static bool is_branch(pack_step step) {
    return step.opcode == PACK_MINIMUM || step.opcode == PACK_MAXIMUM ||
           (step.opcode >= PACK_EQUAL && step.opcode <= PACK_OR);
}

static bool is_division(pack_step step) { return step.opcode >= PACK_DIVIDE && step.opcode <= PACK_CEIL_DIVIDE; }

static uint8_t at_most(int64_t value, uint8_t most) { return value < 0 ? 0 : value < most ? (uint8_t)value : most; }

static uint8_t regime_of(pack_step step, const int64_t *slots, int64_t result) {
    switch (step.opcode) {
    case PACK_MINIMUM:
        return slots[step.a] > slots[step.b];
    case PACK_MAXIMUM:
        return slots[step.a] < slots[step.b];
    case PACK_DIVIDE:
    case PACK_SHIFT_RIGHT:
        return at_most(result, 2);
    case PACK_CEIL_DIVIDE:
        return at_most(result, 3);
    case PACK_BIT_CEIL:
    case PACK_BIT_FLOOR:
        return result > 0 ? at_most(__builtin_ctzll((uint64_t)result), 11) : 0; /* beyond any block's size */
    default:
        return is_branch(step) && kiln_holds(result);
    }
}

Regimes regimes_at(const Terrain *terrain, Point point) {
    const pack_program *program = &terrain->variant->program;
    int64_t slots[PACK_MAX_SLOTS];
    Regimes regimes = {.of[SERVING] = run_recipe(terrain, &point, UINT32_MAX, slots)};
    for (uint32_t i = 0; i < program->steps.count; i++)
        regimes.of[i] =
            regime_of(KILN_RECORDS(terrain->pack, program, steps)[i], slots, slots[kiln_first_step_slot(program) + i]);
    return regimes;
}

static unsigned tiling_of(int64_t extent, int64_t tile) {
    int64_t rest = extent % tile;
    return 4 * at_most(extent / tile, 2) + (rest <= 1 ? (unsigned)rest : rest == tile - 1 ? 2 : 3);
}

static void add_step_traits(const Terrain *terrain, const int64_t *slots, Traits *traits) {
    const pack_program *program = &terrain->variant->program;
    for (uint32_t i = 0; i < program->steps.count; i++) {
        pack_step step = KILN_RECORDS(terrain->pack, program, steps)[i];
        unsigned regime = regime_of(step, slots, slots[kiln_first_step_slot(program) + i]);
        if (is_branch(step))
            add_trait(traits, make_trait(BRANCH, 0, i, regime));
        else if (is_division(step) && slots[step.a] >= 0 && slots[step.b] > 1)
            add_trait(traits, make_trait(TILING, 0, i, tiling_of(slots[step.a], slots[step.b])));
        else if (regime)
            add_trait(traits, make_trait(TILING, 1, i, regime));
    }
}

/* ---- A key ---- */

static void add_launch_traits(const Terrain *terrain, const int64_t *slots, bool fullest, Traits *traits) {
    const pack_launch *launches = KILN_RECORDS(terrain->pack, terrain->variant, launches);
    for (uint32_t i = 0; i < terrain->variant->launches.count; i++) {
        int64_t blocks = blocks_of(&launches[i], slots);
        add_trait(traits, make_trait(blocks ? LAUNCH : BRANCH, 3 + fullest, i, 0));
        if (!blocks)
            continue;
        add_trait(traits, make_trait(BRANCH, 1, i, blocks > 1));
        add_trait(traits, make_trait(BRANCH, 2, i, slots[launches[i].dynamic_shared] > 0));
    }
}

static void add_dimension_traits(const Terrain *terrain, unsigned axis, int64_t value, Traits *traits) {
    enum { SMALL_PRIME, LARGER_PRIME, BELOW_KNOB, SMALL = 16 };
    if (value == 1)
        add_trait(traits, make_trait(EXTREME, axis, 0, 1));
    if (is_prime(value))
        add_trait(traits, make_trait(LANDMARK, axis, 0, value < SMALL ? SMALL_PRIME : LARGER_PRIME));
    const pack_knob *knobs = KILN_RECORDS(terrain->pack, terrain->variant, knobs);
    for (uint32_t i = 0; i < terrain->variant->knobs.count; i++) {
        int64_t beyond = value - ((int64_t)knobs[i].value - 1);
        if (beyond >= 0 && beyond <= 2)
            add_trait(traits, make_trait(LANDMARK, axis, i, BELOW_KNOB + (unsigned)beyond));
    }
}

void add_traits_of(const Terrain *terrain, const Place *place, Traits *traits) {
    int64_t slots[PACK_MAX_SLOTS];
    for (int fullest = 0; fullest < 2; fullest++) {
        run_recipe(terrain, &place->point, fullest ? UINT32_MAX : 0, slots);
        add_launch_traits(terrain, slots, fullest, traits);
    }
    for (unsigned i = 0; i < terrain->axis_count; i++)
        if (place->point.fields[terrain->axes[i]] == 0)
            add_trait(traits, make_trait(EXTREME, terrain->axes[i], 0, 0));
    if (place->is_empty) /* it would do nothing with its other dimensions */
        return;
    add_step_traits(terrain, slots, traits);
    for (unsigned i = 0; i < terrain->axis_count; i++)
        add_dimension_traits(terrain, terrain->axes[i], place->point.fields[terrain->axes[i]], traits);
}
