/* Finding the fastest sound variant of one shape. */
#ifndef KILN_TOOL_TUNE_CONTEST_H
#define KILN_TOOL_TUNE_CONTEST_H

#include "noise.h"
#include "shapes.h"

typedef struct {
    const pack_variant *variant; /* for the untuned choice, that of the first key */
    bool is_tried;               /* in this run */
    char *fault;                 /* or null */
    const char *fault_key;
    double microseconds; /* summed over the keys; 0 until it is timed */
    Timing in_final;
} Contestant;

/* One of the shape's keys. */
typedef struct {
    const pack_variant *untuned; /* may be null only if the key is not timed */
    const pack_variant *witness; /* the first that was right here, whose bits the others must have too */
    Bits bits;
} Course;

typedef struct {
    const Setting *setting;
    const Shape *shape;
    Course *courses;
    Contestant *contestants; /* the untuned choice, then the candidates, the most promising first */
    size_t count;
    size_t tried;       /* the first so many candidates, in this run or an earlier one */
    Contestant *holder; /* the winner of the earlier run, if it is a candidate; or null */
    Contestant *winner; /* null if none is sound */
    unsigned patience;
    char *failure; /* that ended the contest, and is no contestant's; or null */
} Contest;

Contest open_contest(const Setting *setting, const Shape *shape);
void close_contest(Contest *contest);

static inline size_t candidate_count(const Contest *contest) { return contest->count - 1; }

/* Tries further candidates, at least one, until seconds_now() reaches the deadline and one variant is sound. Then it
 * picks the winner. */
void run_contest(Contest *contest, double deadline, void show_progress(const Contest *));

#endif
