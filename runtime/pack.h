/* An open pack. Every index, range and slot in its tables has been validated. */
#ifndef KILN_PACK_H
#define KILN_PACK_H

#include "format.h"
#include "kiln.h"

struct kiln_pack {
    pack_tables tables;
    void *file; /* the tables lie in it */
    size_t file_bytes;
    struct kiln_index *index;
    void **libraries;                        /* the driver's, one for each image once it is loaded */
    _Atomic(struct kiln_context *) contexts; /* a list that only grows */
};

static inline const char *kiln_text(const kiln_pack *pack, pack_text text) { return pack->tables.texts + text; }

/* The first record of a range: KILN_RECORDS(pack, op, fields)[i]. */
#define KILN_RECORDS(pack, owner, table) ((pack)->tables.table + (owner)->table.first)

/* For printing a target as "sm_90a" or "host". A suffix's first byte is its letter, and "%.0u" prints nothing for 0. */
#define KILN_TARGET_PATTERN "%s%.0u%.1s"
#define KILN_TARGET_VALUES(target)                                                                                     \
    (target).suffix == PACK_HOST ? "host" : "sm_", (target).suffix == PACK_HOST ? 0 : (target).sm,                     \
        (target).suffix == PACK_HOST ? "" : (const char *)&(target).suffix

kiln_status kiln_validate(const pack_tables *tables);

#endif
