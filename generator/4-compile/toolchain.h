/* What kilnc finds on the machine: NVIDIA's compilers, Ninja and the built-in templates. */
#ifndef KILNC_TOOLCHAIN_H
#define KILNC_TOOLCHAIN_H

#include <stdbool.h>
#include <stdint.h>

#include "arena.h"

typedef struct {
    const char *nvcc, *ptxas, *fatbinary; /* absolute paths */
    unsigned major, minor;                /* CUDA's version */
    const char *identity;                 /* the compilers' versions, and the environment that steers them */
} Toolchain;

Toolchain find_toolchain(const char *named_nvcc /* or null */);

Strings supported_architectures(const Toolchain *toolchain); /* "sm_75", "sm_90a" and so on */
bool has_compress_modes(const Toolchain *toolchain);

const char *find_ninja(const Toolchain *toolchain);
const char *find_builtin_templates(void);

#endif
