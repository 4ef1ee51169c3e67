#include "hash_table.h"

#include <string.h>
#include <xxhash.h>

#include "arena.h"

/* Keys are not kept: 127 bits of hash stand for each. */
typedef struct HashSlot {
    XXH128_hash_t hash; /* its high half is 0 only in a free slot */
    void *value;
} HashSlot;

static HashSlot *find_slot(const HashTable *table, XXH128_hash_t hash) {
    size_t i = hash.low64 % table->capacity;
    while (table->slots[i].hash.high64 && !XXH128_isEqual(table->slots[i].hash, hash))
        i = (i + 1) % table->capacity;
    return &table->slots[i];
}

static void grow(HashTable *table) {
    HashTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 8;
    table->slots = allocate(table->capacity * sizeof(HashSlot));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].hash.high64)
            *find_slot(table, old.slots[i].hash) = old.slots[i];
}

void **hash_slot(HashTable *table, const void *key, size_t key_bytes) {
    if (4 * table->count >= 3 * table->capacity)
        grow(table);
    XXH128_hash_t hash = XXH3_128bits(key, key_bytes);
    hash.high64 |= 1;
    HashSlot *slot = find_slot(table, hash);
    table->count += !slot->hash.high64;
    slot->hash = hash;
    return &slot->value;
}

void **named_slot(HashTable *table, const char *name) { return hash_slot(table, name, strlen(name)); }
