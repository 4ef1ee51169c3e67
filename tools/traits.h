/* What a key would exercise in a variant. A sweep prefers the keys that have the most traits that it has not yet met.
 */
#ifndef KILN_TOOL_TRAITS_H
#define KILN_TOOL_TRAITS_H

#include "terrain.h"

/* From the one that matters most. */
typedef enum {
    LAUNCH,   /* a launch runs */
    BRANCH,   /* a comparison, a minimum or a maximum goes one way, or a launch is left out */
    GUARD,    /* a dimension is the last that the variant serves */
    BULK,     /* the key takes much of the budget, and so has many blocks to get in each other's way */
    EXTREME,  /* a dimension is 0 or 1 */
    EDGE,     /* a dimension is on one side of a change in the recipe */
    TILING,   /* a division leaves nothing, one, all but one or some other part of a tile */
    LANDMARK, /* a dimension is a prime, or within one of a knob's value */
    NEAR_EDGE,
    TRAIT_KIND_COUNT,
} TraitKind;

/* A number below TRAIT_COUNT; 0 is none. */
typedef uint32_t Trait;
enum { TRAIT_KIND_SHIFT = 19, TRAIT_COUNT = TRAIT_KIND_COUNT << TRAIT_KIND_SHIFT };

/* `part` numbers a step, a launch or a knob, and `detail` is below 31. */
Trait make_trait(TraitKind kind, unsigned axis, unsigned part, unsigned detail);
TraitKind kind_of_trait(Trait trait);
double worth_of(Trait trait);

typedef struct {
    Trait *items;
    size_t count;
} Traits;

void add_trait(Traits *traits, Trait trait);
bool has_trait(const Traits *traits, Trait trait);

/* Those of a place that is inside, but for BULK, GUARD and the edges, which the place alone does not tell. */
void add_traits_of(const Terrain *terrain, const Place *place, Traits *traits);

/* How each step of the recipe turns out, so coarsely that it changes at only a few edges along an axis: which way a
 * comparison goes, and whether there are one, two or more tiles. The last says whether the variant serves the point. */
enum { SERVING = PACK_MAX_SLOTS - 1 };
typedef struct {
    uint8_t of[SERVING + 1];
} Regimes;

Regimes regimes_at(const Terrain *terrain, Point point);

bool is_prime(int64_t number);

#endif
