/* Device memory. Its addresses are the host's. */
#ifndef KILN_EMULATOR_ALLOCATIONS_H
#define KILN_EMULATOR_ALLOCATIONS_H

#include "device.h"

uint64_t total_device_bytes(void);

uint64_t allocate_on_device(uint64_t bytes); /* 0 if there is no room */
bool free_on_device(uint64_t address);       /* false if no allocation starts there */

Regions allocations(void); /* until the next change */
bool is_allocated(uint64_t address, uint64_t bytes);

#endif
