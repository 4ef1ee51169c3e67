#include "allocations.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

/* Unused addresses on both sides keep a stray access from landing in another allocation. The odd 256 bytes leave no
 * more alignment than CUDA promises. */
enum { MARGIN = (64 << 20) + 256 };

static Region *items;
static size_t count;
static uint64_t bytes_in_use;

uint64_t total_device_bytes(void) { return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2; }

uint64_t allocate_on_device(uint64_t bytes) {
    Region *longer = bytes <= total_device_bytes() - bytes_in_use ? realloc(items, (count + 1) * sizeof *items) : NULL;
    if (!longer)
        return 0;
    items = longer;
    char *mapping =
        mmap(NULL, bytes + 2 * MARGIN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return 0;
    memset(mapping + MARGIN, 0xff, bytes); /* NaN in any type */
    bytes_in_use += bytes;
    items[count] = (Region){.address = (uintptr_t)mapping + MARGIN, .bytes = bytes};
    return items[count++].address;
}

bool free_on_device(uint64_t address) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].address != address)
            continue;
        munmap(kiln_pointer(address - MARGIN), items[i].bytes + 2 * MARGIN);
        bytes_in_use -= items[i].bytes;
        items[i] = items[--count];
        return true;
    }
    return false;
}

Regions allocations(void) { return (Regions){items, count}; }

bool is_allocated(uint64_t address, uint64_t bytes) {
    for (size_t i = 0; i < count; i++)
        if (holds(&items[i], address, bytes))
            return true;
    return false;
}
