/* Telling a faster variant from a lucky one. */
#ifndef KILN_TOOL_TUNE_NOISE_H
#define KILN_TOOL_TUNE_NOISE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double median, spread; /* the spread is from the first quartile to the third */
} Timing;

/* Sorts them. */
Timing summarise_times(double *times, size_t count);

bool is_surely_faster(Timing challenger, Timing holder);

#endif
