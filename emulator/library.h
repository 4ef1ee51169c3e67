/* Finding the code that a pack's image stands for.
 *
 * Each STEM.host.so holds its kernels and a whole emulator. The one that libkiln opens is the driver. If the program
 * opens other packs, the driver opens their libraries from its own folder, and each runs its own kernels. */
#ifndef KILN_EMULATOR_LIBRARY_H
#define KILN_EMULATOR_LIBRARY_H

#include "format.h"
#include "grid.h"

typedef struct {
    const emulator_kernel *const *kernels, *const *kernels_end;
    RunGrid *launch;
} Library;

typedef struct {
    const Library *library;
    const emulator_kernel *kernel;
} Function;

/* The unit's functions, up to one with no kernel. The caller frees them. */
Function *load_unit(const pack_host_image *image, char why_not[REPORT_BYTES]);
Function *find_function(Function *unit, const char *symbol); /* or null */

#endif
