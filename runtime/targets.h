/* What kilnc and kiln know about GPU architectures with no GPU at hand. Not part of libkiln: link kiln_targets. */
#ifndef KILN_TARGETS_H
#define KILN_TARGETS_H

#include <stdbool.h>

#include "pack.h"

enum { KILN_OLDEST_SM = 75 };

/* Takes "80", "sm_90a", "sm90", "compute_80", "8.6", "100f" or "host", in any letter case. It checks only the form. */
bool kiln_parse_target(const char *text, pack_target *target);

/* The facts of a typical GPU with this SM. One that is not in the table takes those of the nearest older one. */
void kiln_nominal_facts(uint32_t sm, int64_t facts[PACK_FACT_COUNT]);

#endif
