/* What the manifest tells the compilers, sorted by who has to know it. */
#ifndef KILNC_FLAGS_H
#define KILNC_FLAGS_H

#include "manifest.h"

typedef struct {
    TemplateSearch search; /* for libclang and nvcc alike */
    Strings nvcc, ptxas;   /* besides Kiln's own */
} Flags;

Flags sort_flags(const Manifest *manifest, const char *builtin_templates);

#endif
