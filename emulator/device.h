/* The emulated GPU: an A100, and what a program has set up on it. */
#ifndef KILN_EMULATOR_DEVICE_H
#define KILN_EMULATOR_DEVICE_H

#include "control.h"

enum {
    MOST_THREADS_IN_BLOCK = 1024,
    THREADS_PER_MULTIPROCESSOR = 2048,
    BLOCKS_PER_MULTIPROCESSOR = 32,
    MOST_STATIC_SHARED = 48 << 10,
    SHARED_PER_BLOCK = 163 << 10,
    SHARED_PER_MULTIPROCESSOR = 164 << 10,
    SHARED_RESERVED_FOR_BLOCK = 1 << 10,
    LOCAL_PER_THREAD = 512 << 10,
    L2_BYTES = 40 << 20,
};

typedef kiln_emulator_region Region; /* an allocation is one with no name */

typedef struct {
    const Region *items;
    size_t count;
} Regions;

typedef struct {
    unsigned multiprocessors;
    uint64_t seed; /* of the order of blocks and threads */
    bool reversed;
    Regions accessible;
} Device;

static inline bool holds(const Region *region, uint64_t address, uint64_t bytes) {
    return address - region->address <= region->bytes && bytes <= region->bytes - (address - region->address);
}

#endif
