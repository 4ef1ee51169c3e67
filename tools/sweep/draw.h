/* The keys on which a sweep runs one variant. */
#ifndef KILN_TOOL_DRAW_H
#define KILN_TOOL_DRAW_H

#include "space.h"

typedef struct {
    uint64_t seed;
    unsigned keys;  /* the most that are inside; a quarter as many may be outside */
    int64_t budget; /* of a key's size */
} Effort;

typedef struct {
    Probe *items;
    size_t count;
} Probes;

/* Distinct keys: first those inside, led by one that is fit for all of verify's cases, and then some just outside a
 * guard, which lookup answers otherwise. There are none if the search found no key. They depend on the variant's
 * bounds, knobs and recipe, but not on its name or its position in the pack. The caller frees `items`. */
Probes draw_keys(const KeySpace *space, Effort effort);

#endif
