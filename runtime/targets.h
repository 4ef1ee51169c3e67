/* What kilnc and kiln know about GPU architectures with no GPU at hand. Not part of libkiln: link kiln_targets. */
#ifndef KILN_TARGETS_H
#define KILN_TARGETS_H

#include <stdbool.h>

#include "pack.h"

enum { KILN_OLDEST_SM = 75 };

typedef struct {
    int64_t facts[PACK_FACT_COUNT]; /* of a typical GPU */
    uint32_t first_cuda;            /* the first from 12.0 on that compiles for it, as cuDriverGetVersion counts */
    const char *products;
} kiln_architecture;

extern const kiln_architecture kiln_architectures[]; /* by rising SM */
extern const size_t kiln_architecture_count;

/* This SM's, or if it is not in the table the nearest older one's. */
const kiln_architecture *kiln_nearest_architecture(uint32_t sm);

/* Takes "80", "sm_90a", "sm90", "compute_80", "8.6", "100f" or "host", in any letter case. It checks only the form. */
bool kiln_parse_target(const char *text, pack_target *target);

/* The facts of a typical GPU with this SM: those of the nearest architecture, but for the SM itself. */
void kiln_nominal_facts(uint32_t sm, int64_t facts[PACK_FACT_COUNT]);

#endif
