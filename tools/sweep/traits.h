/* A trait is one thing that a key would exercise in a variant, such as "launch 2 runs" or "n is 1". A sweep prefers the
 * keys whose traits it has not yet met. */
#ifndef KILN_TOOL_TRAITS_H
#define KILN_TOOL_TRAITS_H

#include "space.h"

/* From the one that matters most. */
typedef enum {
    LAUNCH,    /* a launch runs */
    GEOMETRY,  /* a launch is left out, or has dynamic shared memory or none, or a grid with so many sides above 1 */
    CORNER,    /* so many dimensions, two or more, are past their first tile at once */
    BRANCH,    /* a comparison, a minimum or a maximum goes one way */
    GUARD,     /* a dimension is the last that the variant serves */
    BULK,      /* the key takes much of the budget, and so has many blocks to get in each other's way */
    ORDINARY,  /* the key is one of a few with the typical proportions, for an op that has settings */
    SPACING,   /* the stride fields have one combination of spacings */
    EXTREME,   /* a dimension is 0, or is one of only a few that are 0 or 1 */
    LENGTH,    /* a dimension is several or many times its least, so that a loop over it goes round */
    EDGE,      /* a dimension is on one side of a change in the recipe */
    ONE_TILE,  /* a division is of one tile, or of one less or one more */
    TILING,    /* a division leaves nothing, one, all but one or some other part of a tile */
    LANDMARK,  /* a dimension is 1, a prime, a small setting, or within one of a knob's value */
    LEAST,     /* a dimension that cannot be 1 is as small as it can be */
    NEAR_EDGE, /* a dimension is one further from a change in the recipe */
    TRAIT_KIND_COUNT,
} TraitKind;

/* A number below TRAIT_COUNT; 0 is none. */
typedef uint32_t Trait;
enum { TRAIT_KIND_SHIFT = 19, TRAIT_COUNT = TRAIT_KIND_COUNT << TRAIT_KIND_SHIFT };

/* `part` numbers a step, a launch or a knob, and `detail` is below 31. What a trait is not about is 0. */
Trait make_trait(TraitKind kind, unsigned axis, unsigned part, unsigned detail);
TraitKind kind_of_trait(Trait trait);
double worth_of(Trait trait);

typedef struct {
    Trait *items;
    size_t count;
} Traits;

void add_trait(Traits *traits, Trait trait);
bool has_trait(const Traits *traits, Trait trait);

/* Those that a key inside has by itself. BULK, ORDINARY, LENGTH, LEAST, GUARD and the edges are known only to the
 * search. */
void add_traits_of(const KeySpace *space, const Probe *probe, Traits *traits);

/* How each step of the recipe turns out, so coarsely that it changes at only a few edges along an axis: which way a
 * comparison goes, and whether there are one, two or more tiles. The last says whether the variant serves the point. */
enum { SERVING = PACK_MAX_SLOTS - 1 };
typedef struct {
    uint8_t of[SERVING + 1];
} Regimes;

Regimes regimes_at(const KeySpace *space, Point point);

bool is_prime(int64_t number);

#endif
