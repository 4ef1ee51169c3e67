/* What the tuning file says of a contest. */
#ifndef KILN_TOOL_TUNE_RECORD_H
#define KILN_TOOL_TUNE_RECORD_H

#include "contest.h"

typedef struct {
    char text[2 * PACK_MAX_KEY_BYTES];
} ShapeName;

/* "column_sum dtype=f16 m=1..64 n=any": as in a key, fields at their default are left out. */
ShapeName name_shape(const Contest *contest);

/* Takes over the holder, and how many candidates need not be tried again, from the contest's record if there is one. */
void resume(Contest *contest, const json_t *records);

/* Takes `tried` and `among` out of the contest's record, so that a later run measures all again. */
void forget_progress(const Contest *contest, json_t *records);

/* Records the winner. With none, the old record stays unless it names a candidate that has now been rejected. */
void record_result(const Contest *contest, json_t *records);

#endif
