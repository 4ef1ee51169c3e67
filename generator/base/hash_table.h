/* A table from strings of bytes to pointers. It starts as {0}. */
#ifndef KILNC_HASH_TABLE_H
#define KILNC_HASH_TABLE_H

#include <stddef.h>

typedef struct {
    struct HashSlot *slots;
    size_t count, capacity;
} HashTable;

/* Where the key's value is kept, until the next call. A new key's value is null. */
void **hash_slot(HashTable *table, const void *key, size_t key_bytes);
void **named_slot(HashTable *table, const char *name);

#endif
