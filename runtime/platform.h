/* All that libkiln needs beyond standard C. A port replaces platform.c. */
#ifndef KILN_PLATFORM_H
#define KILN_PLATFORM_H

#include <stdatomic.h>
#include <stdbool.h>

#include "kiln.h"

/* A variable of the environment. Null if it is unset or empty, or the program has more privileges than its user. */
const char *kiln_setting(const char *name);

/* A path that outlasts a change of the working directory, to be released with free; null if there is no memory. */
char *kiln_absolute_path(const char *path);

/* As malloc, but quicker for a large block that is about to be written in full. */
void *kiln_allocate_to_fill(size_t bytes);

/* Gives the file's bytes, to be released with free. */
kiln_status kiln_read_file(const char *path, uint64_t most_bytes, void **bytes, size_t *count);

/* In one piece, so that it does not mix with what others append. Null is standard error. A failure is ignored. */
void kiln_append_to_file(const char *path, const char *text, size_t length);

typedef struct {
    const char *path;
    int handle;
    char *text; /* all of the file, and a NUL */
    size_t length;
} kiln_locked_file;

/* Creates the file if need be, locks it against other threads and processes, and reads it. It waits only a few seconds
 * for the lock, and not at all if the last wait was in vain, which it notes in `was_locked_out`. Whatever the result,
 * kiln_unlock_file must follow. */
kiln_status kiln_lock_file(const char *path, uint64_t most_bytes, atomic_bool *was_locked_out, kiln_locked_file *file);
void kiln_unlock_file(kiln_locked_file *file);

/* Keeps the file's first bytes, and adds all of the text or none. */
kiln_status kiln_replace_end(const kiln_locked_file *file, size_t kept, const char *text, size_t length);

/* NVIDIA's, or the emulator that $KILN_EMULATOR names. */
kiln_status kiln_open_driver_library(void **library);
void *kiln_find_symbol(void *library, const char *name); /* or null */

/* One lock for the process, held only while something is being loaded. */
void kiln_lock(void);
void kiln_unlock(void);

#endif
