/* Finding keys that may be worth running: far more than will be. An edge is where a step of the recipe turns out
 * otherwise than just before: a comparison flips, say, or a division reaches another tile. */
#ifndef KILN_TOOL_SEARCH_H
#define KILN_TOOL_SEARCH_H

#include "traits.h"

typedef struct {
    Probe probe;
    Trait reason;  /* a trait that only the search knows it has, or 0 */
    unsigned axis; /* that the reason is about; ORDINARY is about them all */
} Find;

typedef struct {
    Find *items;
    size_t count;
} Finds;

/* Values of an axis that are worth trying whatever the recipe does with it: small ones, those around the knobs', and
 * long ones. Each may be invalid, and then the next valid one in its direction stands for it. */
typedef struct {
    int64_t value;
    int direction;
} Landmark;

/* Of the least value. The last is only for a looped axis, and takes a pipeline of a few wide tiles round twice. */
enum { SEVERAL_TIMES = 3, MANY_TIMES = 67, VERY_MANY_TIMES = 521 };

size_t count_landmarks(const KeySpace *space, unsigned axis);
Landmark landmark_at(const KeySpace *space, int64_t least, size_t index);

/* Keys inside, some of them several times. The first is the smallest that was found, and only it may be over the
 * budget. The search walks along the axes from that one, from those that take a new branch, and from so many seeded
 * others. The caller frees `items`. */
Finds search_keys(const KeySpace *space, uint64_t seed, int64_t budget, unsigned wanders);

#endif
