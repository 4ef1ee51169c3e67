#include "index.h"

#include <stdlib.h>
#include <string.h>

#include "hash.h"

typedef struct {
    uint32_t count;
    uint32_t fields[KILN_MAX_PATTERNS]; /* bit i: field i is fixed */
} Patterns;

struct kiln_index {
    int bits;            /* log2(the number of chains) */
    uint32_t *heads;     /* each chain's first variant, or PACK_NONE */
    uint32_t *next;      /* for each variant, the next of its chain, which comes later in the pack */
    Patterns *patterns;  /* for each op */
    uint64_t computed[]; /* for each launch */
};

static uint32_t *chain_for(const struct kiln_index *index, const pack_op *op, uint32_t target, uint32_t pattern,
                           const int64_t *values) {
    uint64_t hash = kiln_mix(0, (uint64_t)(op->variants.first + (target << 24)) << 32 | pattern);
    for (; pattern; pattern &= pattern - 1)
        hash = kiln_mix(hash, (uint64_t)values[__builtin_ctz(pattern)]);
    return &index->heads[kiln_spread(hash, index->bits)];
}

/* Once an op has too many patterns, further ones are filed as fixing nothing, which every search reads. */
static uint32_t file_pattern(Patterns *patterns, uint32_t pattern) {
    for (uint32_t i = 0; i < patterns->count; i++)
        if (patterns->fields[i] == pattern)
            return pattern;
    if (pattern && patterns->count >= KILN_MAX_PATTERNS - 1)
        return file_pattern(patterns, 0);
    return patterns->fields[patterns->count++] = pattern;
}

static uint64_t find_computed_parameters(const pack_tables *tables, const pack_launch *launch) {
    uint64_t found = 0;
    for (uint32_t i = 0; i < launch->parameters.count; i++) {
        pack_range bindings = tables->parameters[launch->parameters.first + i].bindings;
        for (uint32_t j = 0; j < bindings.count; j++) {
            const pack_binding *binding = &tables->bindings[bindings.first + j];
            bool is_field = binding->source == PACK_FROM_SIGNED && binding->index < PACK_MAX_FIELDS;
            if (binding->source >= PACK_FROM_SIGNED && !(is_field && binding->bytes == sizeof(int64_t)))
                found |= UINT64_C(1) << i;
        }
    }
    return found;
}

uint64_t kiln_computed_parameters(const kiln_pack *pack, const pack_launch *launch) {
    return pack->index->computed[launch - pack->tables.launches];
}

static void add_variant(struct kiln_index *index, const pack_tables *tables, uint32_t op, uint32_t number) {
    const pack_variant *variant = &tables->variants[number];
    for (uint32_t i = variant->launches.first; i < variant->launches.first + variant->launches.count; i++)
        index->computed[i] = find_computed_parameters(tables, &tables->launches[i]);
    if (variant->flags & PACK_UNLISTED)
        return;
    int64_t values[PACK_MAX_FIELDS] = {0};
    uint32_t pattern = 0;
    for (uint32_t i = 0; i < variant->bounds.count; i++) {
        const pack_bound *bound = &tables->bounds[variant->bounds.first + i];
        values[i] = bound->min;
        pattern |= (uint32_t)(bound->min == bound->max) << i;
    }
    uint32_t *head =
        chain_for(index, &tables->ops[op], variant->target, file_pattern(&index->patterns[op], pattern), values);
    index->next[number] = *head;
    *head = number;
}

KILN_COLD struct kiln_index *kiln_build_index(const pack_tables *tables) {
    int bits = 4;
    while ((size_t)1 << bits < (size_t)4 * tables->variants_count)
        bits++;
    size_t chains = (size_t)1 << bits;
    struct kiln_index *index =
        calloc(1, sizeof *index + tables->launches_count * sizeof(uint64_t) + tables->ops_count * sizeof(Patterns) +
                      (chains + tables->variants_count) * sizeof(uint32_t));
    if (!index)
        return NULL;
    index->bits = bits;
    index->patterns = (Patterns *)(index->computed + tables->launches_count);
    index->heads = (uint32_t *)(index->patterns + tables->ops_count);
    index->next = index->heads + chains;
    memset(index->heads, 0xff, chains * sizeof *index->heads);
    for (uint32_t op = tables->ops_count; op-- > 0;) {
        pack_range variants = tables->ops[op].variants;
        for (uint32_t number = variants.first + variants.count; number-- > variants.first;)
            add_variant(index, tables, op, number);
    }
    return index;
}

void kiln_start_search(kiln_search *search, const kiln_key *key, uint32_t target) {
    const struct kiln_index *index = key->pack->index;
    const Patterns *patterns = &index->patterns[key->op - key->pack->tables.ops];
    search->key = key;
    search->target = target;
    search->chain_count = patterns->count;
    for (uint32_t i = 0; i < patterns->count; i++)
        search->chains[i] = *chain_for(index, key->op, target, patterns->fields[i], key->slots);
}

/* A variant's records lie in many tables. Asking for them all at once overlaps the cache misses. */
static const pack_variant *prefetch(const kiln_pack *pack, const pack_variant *variant) {
    const pack_bound *bounds = KILN_RECORDS(pack, variant, bounds);
    for (uint32_t i = 0; i < variant->bounds.count; i += 2)
        __builtin_prefetch(&bounds[i]);
    __builtin_prefetch(KILN_RECORDS(pack, &variant->program, constants));
    __builtin_prefetch(KILN_RECORDS(pack, &variant->program, steps));
    __builtin_prefetch(KILN_RECORDS(pack, variant, launches));
    __builtin_prefetch(KILN_RECORDS(pack, variant, requirements));
    __builtin_prefetch(&pack->index->computed[variant->launches.first]);
    __builtin_prefetch(&pack->tables.images[variant->image]);
    return variant;
}

const pack_variant *kiln_next_variant(kiln_search *search) {
    const kiln_pack *pack = search->key->pack;
    pack_range wanted = search->key->op->variants;
    for (;;) {
        uint32_t first = PACK_NONE;
        for (uint32_t i = 0; i < search->chain_count; i++)
            first = search->chains[i] < first ? search->chains[i] : first;
        if (first >= wanted.first + wanted.count)
            return NULL;
        for (uint32_t i = 0; i < search->chain_count; i++)
            if (search->chains[i] == first)
                search->chains[i] = pack->index->next[first];
        if (first >= wanted.first && pack->tables.variants[first].target == search->target)
            return prefetch(pack, &pack->tables.variants[first]);
    }
}
