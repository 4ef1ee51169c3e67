/* What the tuning file says of a contest. */
#ifndef KILN_TOOL_TUNE_RECORD_H
#define KILN_TOOL_TUNE_RECORD_H

#include "contest.h"

typedef struct {
    char text[2 * PACK_MAX_KEY_BYTES];
} ShapeName;

/* "column_sum dtype=f16 m=1..64 n=any": as in a key, fields at their default are left out. */
ShapeName name_shape(const Contest *contest);

/* Whether the record has the contest's shape and target, however they are spelt. */
bool is_record_of(const json_t *record, const void *contest);

/* Takes over the holder, and how many candidates need not be tried again, from the contest's record if there is one. */
void resume(Contest *contest, const json_t *records);

/* Of a contest that has a winner. */
json_t *make_record(const Contest *contest);

#endif
