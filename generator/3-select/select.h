/* Decides which templates serve each request on each target. */
#ifndef KILNC_SELECT_H
#define KILNC_SELECT_H

#include "target_list.h"
#include "templates.h"
#include "tuning.h"

typedef struct {
    Targets targets;
    bool with_reference, shows_progress;
    size_t candidates; /* the most for each listed request and target; 0 for none */
    size_t max_variants;
    Tunings tunings;
} Selection;

/* The specialised variants, without repeats, in the order of compare_variants. */
Variants select_variants(Catalog *catalog, Requests requests, const Selection *selection);

#endif
