/* The example stops at the first thing that goes wrong. */
#ifndef RESNET_FAILURE_H
#define RESNET_FAILURE_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "kiln.h"

__attribute__((format(printf, 1, 2))) _Noreturn static inline void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

static inline void check(kiln_status status) {
    if (status != KILN_OK)
        fail("%s", kiln_last_error());
}

static inline void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes + 1);
    if (!memory)
        fail("there is no memory for %zu bytes", bytes);
    return memory;
}

#endif
