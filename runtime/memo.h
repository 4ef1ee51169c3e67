/* The plans that numeric lookup has already chosen in one context. Copying one is several times quicker than choosing
 * it again, and most programs use few shapes.
 *
 * An entry is written once and then never changes, so threads need no lock. When the room is used up, further shapes
 * are simply chosen each time. */
#ifndef KILN_MEMO_H
#define KILN_MEMO_H

#include <stdatomic.h>

#include "plan.h"

enum { KILN_MEMO_BYTES = 1 << 20, KILN_MEMO_PLACE_BITS = 12 };

/* It starts as zeros. */
typedef struct {
    atomic_size_t bytes_used;
    _Atomic(const struct kiln_memo_entry *) places[1 << KILN_MEMO_PLACE_BITS]; /* a hash table, probed in order */
    _Alignas(int64_t) char room[KILN_MEMO_BYTES];
} kiln_memo;

/* A key as the caller gave it, before its defaults are filled in. */
typedef struct {
    const pack_op *op;
    const int64_t *values;
    size_t count;
} kiln_request;

/* If the request is known, fills in the plan's key and candidates. */
bool kiln_recall(kiln_memo *memo, const kiln_request *request, kiln_plan *plan);

void kiln_remember(kiln_memo *memo, const kiln_request *request, const kiln_plan *plan);

#endif
