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
    struct kiln_loader *loader;
};

static inline const char *kiln_text(const kiln_pack *pack, pack_text text) { return pack->tables.texts + text; }

/* The first record of a range: KILN_RECORDS(pack, op, fields)[i]. */
#define KILN_RECORDS(pack, owner, table) ((pack)->tables.table + (owner)->table.first)

kiln_status kiln_validate(const pack_tables *tables);

#endif
