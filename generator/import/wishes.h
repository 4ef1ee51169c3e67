/* The command line of `kilnc import`. docs/import.md describes it. */
#ifndef KILNC_WISHES_H
#define KILNC_WISHES_H

#include <stdint.h>

#include "arena.h"

typedef struct {
    Strings models;
    LIST(int64_t) batches;
    bool wants_any_batch;
    Strings dtypes, layouts; /* none for the model's own */
} Wishes;

/* Exits after --help, and on a mistake. */
Wishes parse_wishes(int count, char **words);

static inline bool names_batches(const Wishes *wishes) { return wishes->batches.count || wishes->wants_any_batch; }

/* The values of a field that is so many times the batch. */
Strings batch_multiples(const Wishes *wishes, int64_t factor);

#endif
