/* The variants of one op and architecture are halved by the bits of a hash until each part is small enough. A part is
 * then between a half and the whole of the limit, two thirds on average, and its name is the bits that lead to it. */
#include "group.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "target_list.h"

enum { NAME_BITS = 24 };

typedef struct {
    const char *kind; /* only members of one kind share a unit */
    uint64_t hash;
    Variant *variant;
} Member;

static const char *kind_of(const Variant *variant) {
    Text kind = {0};
    append(&kind, "%s.", name_of_target(variant->target));
    if (variant->architecture.suffix != variant->target.suffix)
        append(&kind, "%s.", name_of_target(variant->architecture));
    append(&kind, "%s", variant->template->op->name);
    if (variant->flags & PACK_UNLISTED)
        append(&kind, variant->flags & PACK_REFERENCE ? ".reference" : ".candidates");
    return kind.data;
}

/* The high bits come from the bounds, so that the variants of one shape stay together. */
static uint64_t hash_of(const Variant *variant) {
    uint64_t shape = XXH3_64bits(variant->bounds, variant->template->op->fields.count * sizeof *variant->bounds);
    uint64_t name = XXH3_64bits(variant->name, strlen(variant->name));
    return shape << NAME_BITS | name >> (64 - NAME_BITS);
}

static int compare_members(const void *left, const void *right) {
    const Member *a = left, *b = right;
    int order = strcmp(a->kind, b->kind);
    order = order ? order : COMPARE(a->hash, b->hash);
    return order ? order : strcmp(a->variant->name, b->variant->name);
}

static void add_unit(Units *units, const Member *members, size_t count, const char *bits) {
    Unit unit = {.name = format("%s%s%s", members->kind, bits[0] ? "." : "", bits),
                 .architecture = members->variant->architecture};
    for (size_t i = 0; i < count; i++)
        PUSH(unit.variants, members[i].variant);
    PUSH(*units, unit);
}

static void split(Units *units, const Member *members, size_t count, const char *bits) {
    size_t depth = strlen(bits), zeros = 0;
    if (count <= MOST_VARIANTS_IN_UNIT || depth == 64) {
        if (count)
            add_unit(units, members, count, bits);
        return;
    }
    while (zeros < count && !(members[zeros].hash >> (63 - depth) & 1))
        zeros++;
    split(units, members, zeros, format("%s0", bits));
    split(units, members + zeros, count - zeros, format("%s1", bits));
}

Units group_variants(Variants variants) {
    Member *members = allocate(variants.count * sizeof *members);
    for (size_t i = 0; i < variants.count; i++)
        members[i] = (Member){kind_of(variants.items[i]), hash_of(variants.items[i]), variants.items[i]};
    qsort(members, variants.count, sizeof *members, compare_members);

    Units units = {0};
    for (size_t first = 0, end = 0; first < variants.count; first = end) {
        while (end < variants.count && strcmp(members[end].kind, members[first].kind) == 0)
            end++;
        split(&units, members + first, end - first, "");
    }
    return units;
}
