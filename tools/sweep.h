/* kiln verify --sweep: every variant that runs here, on keys that are drawn for it. */
#ifndef KILN_TOOL_SWEEP_H
#define KILN_TOOL_SWEEP_H

#include "survey.h"

/* As visit_keys does. It leaves the summary of what was run in the survey. */
void sweep_variants(Survey *survey, Visit *visit);

#endif
