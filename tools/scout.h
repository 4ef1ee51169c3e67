/* Searching a variant's terrain for keys that are worth running. */
#ifndef KILN_TOOL_SCOUT_H
#define KILN_TOOL_SCOUT_H

#include "traits.h"

typedef struct {
    Place place;
    Trait reason; /* a trait that only the search knows it has, or 0 */
} Find;

typedef struct {
    Find *items;
    size_t count;
} Finds;

/* Places inside, some of them several times. The first is the smallest that was found, and only it may be over the
 * budget. The search walks along the axes from that one, from those that take a new branch, and from so many seeded
 * others. The caller frees `items`. */
Finds scout(const Terrain *terrain, uint64_t seed, int64_t budget, unsigned wanders);

#endif
