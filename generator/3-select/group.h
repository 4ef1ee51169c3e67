/* Shares the variants out among units, each of which is one .cu file and one fatbin, or for `host` one object. */
#ifndef KILNC_GROUP_H
#define KILNC_GROUP_H

#include "model.h"

enum { MOST_VARIANTS_IN_UNIT = 24 };

typedef struct {
    const char *name; /* "sm_90.column_sum.0110": letters, digits, underscores and dots */
    pack_target architecture;
    Variants variants;

    /* Known once it is compiled. */
    uint64_t source_hash; /* macros and headers included */
    Text image;           /* a fatbin, or a pack_host_image */
    uint32_t minimum_driver, ptx_driver;
} Unit;
typedef LIST(Unit) Units;

/* Adding or removing a shape changes one unit for each target, or splits it, or joins its halves. */
Units group_variants(Variants variants);

#endif
