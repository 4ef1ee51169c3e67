/* All that libkiln needs beyond standard C. A port replaces platform.c. */
#ifndef KILN_PLATFORM_H
#define KILN_PLATFORM_H

#include "kiln.h"

/* Gives the file's bytes, to be released with free. */
kiln_status kiln_read_file(const char *path, uint64_t most_bytes, void **bytes, size_t *count);

/* NVIDIA's, or the emulator that $KILN_EMULATOR names. */
kiln_status kiln_open_driver_library(void **library);
void *kiln_find_symbol(void *library, const char *name); /* or null */

/* One lock for the process, held only while something is being loaded. */
void kiln_lock(void);
void kiln_unlock(void);

#endif
