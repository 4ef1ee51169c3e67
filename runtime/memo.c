#include "memo.h"

#include <string.h>

#include "hash.h"

/* Each of these ends in slots, most of which are unused, so only its first bytes are kept. */
enum { PART_COUNT = 3 };
static const size_t part_offsets[PART_COUNT] = {offsetof(kiln_plan, key), offsetof(kiln_plan, primary),
                                                offsetof(kiln_plan, fallback)};

typedef struct kiln_memo_entry {
    const pack_op *op;
    size_t count;
    int64_t values[PACK_MAX_FIELDS];
    size_t part_bytes[PART_COUNT];
    char parts[];
} Entry;

enum { PLACE_COUNT = 1 << KILN_MEMO_PLACE_BITS };
_Static_assert(KILN_MEMO_BYTES / sizeof(Entry) < PLACE_COUNT, "every probe must end at an empty place");

static size_t first_place(const kiln_request *request) {
    uint64_t hash = (uintptr_t)request->op;
    for (size_t i = 0; i < request->count; i++)
        hash = kiln_mix(hash, (uint64_t)request->values[i]);
    return kiln_spread(hash, KILN_MEMO_PLACE_BITS);
}

static bool answers(const Entry *entry, const kiln_request *request) {
    if (entry->op != request->op || entry->count != request->count)
        return false;
    for (size_t i = 0; i < request->count; i++)
        if (entry->values[i] != request->values[i])
            return false;
    return true;
}

bool kiln_recall(kiln_memo *memo, const kiln_request *request, kiln_plan *plan) {
    if (request->count > request->op->fields.count)
        return false;
    const Entry *entry;
    size_t place = first_place(request);
    while ((entry = atomic_load_explicit(&memo->places[place], memory_order_acquire)) && !answers(entry, request))
        place = (place + 1) % PLACE_COUNT;
    if (!entry)
        return false;
    const char *part = entry->parts;
    for (int i = 0; i < PART_COUNT; part += entry->part_bytes[i++])
        memcpy((char *)plan + part_offsets[i], part, entry->part_bytes[i]);
    return true;
}

static size_t known_bytes(const pack_program *program) { return kiln_first_launch_slot(program) * sizeof(int64_t); }

static size_t used_bytes(const kiln_candidate *candidate) {
    return offsetof(kiln_candidate, slots) + (candidate->variant ? known_bytes(&candidate->variant->program) : 0);
}

/* Null if there is no room. */
static Entry *take_room(kiln_memo *memo, size_t bytes) {
    size_t start = atomic_load(&memo->bytes_used);
    while (start + bytes <= KILN_MEMO_BYTES)
        if (atomic_compare_exchange_weak(&memo->bytes_used, &start, start + bytes))
            return (Entry *)(memo->room + start);
    return NULL;
}

/* Threads that race to remember one request each add an entry, which does no harm. */
void kiln_remember(kiln_memo *memo, const kiln_request *request, const kiln_plan *plan) {
    const size_t bytes[PART_COUNT] = {offsetof(kiln_key, slots) + known_bytes(&request->op->program),
                                      used_bytes(&plan->primary), used_bytes(&plan->fallback)};
    Entry *entry = take_room(memo, sizeof *entry + bytes[0] + bytes[1] + bytes[2]);
    if (!entry)
        return;
    entry->op = request->op;
    entry->count = request->count;
    for (size_t i = 0; i < request->count; i++)
        entry->values[i] = request->values[i];
    char *part = entry->parts;
    for (int i = 0; i < PART_COUNT; part += bytes[i++])
        memcpy(part, (const char *)plan + part_offsets[i], entry->part_bytes[i] = bytes[i]);

    size_t place = first_place(request);
    while (!atomic_compare_exchange_strong(&memo->places[place], &(const Entry *){NULL}, entry))
        place = (place + 1) % PLACE_COUNT;
}
