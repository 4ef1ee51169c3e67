#include "range_advice.h"

#include <inttypes.h>
#include <string.h>

#include "bounds.h"
#include "hash_table.h"

enum { MOST_WITHOUT_ADVICE = 32 };

/* Requests that fix one dimension, and agree on all else. */
typedef struct {
    const Request *first;
    size_t field, count;
    int64_t min, max, bits; /* `bits` has those of all the sizes */
} Series;

static Series *find_series(HashTable *table, const Request *request, size_t field) {
    struct {
        const Op *op;
        const Template *template;
        size_t field;
        pack_bound others[PACK_MAX_FIELDS];
    } key = {.op = request->op, .template = request->template, .field = field};
    memcpy(key.others, request->bounds, request->op->fields.count * sizeof(pack_bound));
    key.others[field] = (pack_bound){0};
    for (size_t i = field + 1; i < request->op->fields.count; i++) /* a default may follow the field */
        if (!request->op->fields.items[i].choices.count && goes_without_saying(request->op, request->bounds, i))
            key.others[i] = (pack_bound){0};

    void **known = hash_slot(table, &key, sizeof key);
    if (!*known) {
        Series *series = *known = NEW(Series);
        *series = (Series){.first = request, .field = field, .min = INT64_MAX};
    }
    return *known;
}

static void extend_series(Series *series, int64_t size) {
    series->count++;
    series->min = size < series->min ? size : series->min;
    series->max = size > series->max ? size : series->max;
    series->bits |= size;
}

void advise_range(Requests requests) {
    HashTable table = {0};
    const Series *longest = NULL;
    for (size_t i = 0; i < requests.count; i++) {
        const Request *request = &requests.items[i];
        if (request->knobs.count)
            continue; /* a sweep over knobs is meant to be many variants */
        for (size_t field = 0; field < request->op->fields.count; field++) {
            pack_bound bound = request->bounds[field];
            if (request->op->fields.items[field].choices.count || !is_fixed(bound))
                continue;
            Series *series = find_series(&table, request, field);
            extend_series(series, bound.min);
            if (!longest || series->count > longest->count)
                longest = series;
        }
    }
    if (!longest || longest->count <= MOST_WITHOUT_ADVICE)
        return;
    const Op *op = longest->first->op;
    const char *name = op->fields.items[longest->field].name;
    int64_t step = longest->bits & -longest->bits; /* kernels gain only from a power of two */
    note(longest->first->place,
         "%zu keys of %s differ only in %s; one variant would serve them all with %s: {min: %" PRId64 ", max: %" PRId64
         "%s}",
         longest->count, op->name, name, name, longest->min, longest->max,
         step > 1 ? format(", multiple_of: %" PRId64, step) : "");
}
