#include "table.h"

#include <string.h>
#include <xxhash.h>

#include "report.h"

uint32_t record_count(const Table *table) { return (uint32_t)(table->bytes.length / table->record_bytes); }

pack_range append_records(Table *table, const void *records, size_t count) {
    if (table->bytes.length + count * table->record_bytes > PACK_MAX_BYTES)
        fail(NOWHERE, "the pack would be larger than the limit of 2 GiB; split the manifest or the targets");
    pack_range range = {record_count(table), (uint32_t)count};
    append_bytes(&table->bytes, records, count * table->record_bytes);
    return range;
}

static const char *start_of(const Table *table, pack_range run) {
    return table->bytes.data + run.first * table->record_bytes;
}

/* Where that run is noted, or the empty place where it would be. */
static pack_range *find_run(const Table *table, const void *records, size_t count) {
    size_t bytes = count * table->record_bytes;
    for (size_t i = XXH3_64bits(records, bytes);; i++) {
        pack_range *run = &table->runs[i & (table->run_capacity - 1)];
        if (run->count == 0 || (run->count == count && memcmp(start_of(table, *run), records, bytes) == 0))
            return run;
    }
}

static void grow_runs(Table *table) {
    const pack_range *old_runs = table->runs;
    size_t old_capacity = table->run_capacity;
    table->run_capacity = old_capacity ? 2 * old_capacity : 64;
    table->runs = allocate(table->run_capacity * sizeof *table->runs);
    for (size_t i = 0; i < old_capacity; i++)
        if (old_runs[i].count)
            *find_run(table, start_of(table, old_runs[i]), old_runs[i].count) = old_runs[i];
}

pack_range share_records(Table *table, const void *records, size_t count) {
    if (count == 0)
        return (pack_range){0};
    if (2 * table->run_count >= table->run_capacity)
        grow_runs(table);
    pack_range *run = find_run(table, records, count);
    if (run->count == 0) {
        *run = append_records(table, records, count);
        table->run_count++;
    }
    return *run;
}
