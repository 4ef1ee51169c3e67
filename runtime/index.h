/* Finds the few variants that could serve a key without reading the others.
 *
 * A variant's pattern is the set of fields that it fixes, and an op's variants have few patterns between them. Each
 * variant is chained under a hash of its op, its target, its pattern and its fixed values. A search hashes the key once
 * for each of the op's patterns, and merges those chains in the pack's order. */
#ifndef KILN_INDEX_H
#define KILN_INDEX_H

#include "key.h"

enum { KILN_MAX_PATTERNS = 16 };

/* One allocation, to be released with free; null if there is no memory. References are left out. */
struct kiln_index *kiln_build_index(const pack_tables *tables);

/* Bit i is set if parameter i has a tensor map, or an integer that might not fit it. Most have neither. */
uint64_t kiln_computed_parameters(const kiln_pack *pack, const pack_launch *launch);

typedef struct {
    const kiln_key *key;
    uint32_t target, chain_count;
    uint32_t chains[KILN_MAX_PATTERNS]; /* the next variant of each, or PACK_NONE */
} kiln_search;

void kiln_start_search(kiln_search *search, const kiln_key *key, uint32_t target);

/* The next variant of the key's op and of that target, or null. Its bounds have yet to be checked. */
const pack_variant *kiln_next_variant(kiln_search *search);

#endif
