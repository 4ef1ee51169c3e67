#include "library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "own_file.h"

/* The linker's names for the ends of the section. A pack may have no kernels, and then there is none. */
extern const emulator_kernel *const first_kernel[] __asm__("__start_kiln_kernels") __attribute__((weak));
extern const emulator_kernel *const end_of_kernels[] __asm__("__stop_kiln_kernels") __attribute__((weak));

/* The number changes with Library, Device or emulator_kernel. */
__attribute__((visibility("default"))) const Library kiln_emulator_library_1 = {first_kernel, end_of_kernels, run_grid};

static size_t count_kernels(const Library *library, uint64_t unit) {
    size_t count = 0;
    for (const emulator_kernel *const *kernel = library->kernels; kernel != library->kernels_end; kernel++)
        count += (*kernel)->unit == unit;
    return count;
}

static const Library *open_neighbour(const char *name) {
    const char *own = own_path();
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s" KILN_EMULATOR_EXTENSION, (int)(strrchr(own, '/') - own), own, name);
    void *handle = strchr(name, '/') ? NULL : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return handle ? dlsym(handle, "kiln_emulator_library_1") : NULL;
}

Function *load_unit(const pack_host_image *image, char why_not[REPORT_BYTES]) {
    char stem[sizeof image->stem + 1] = {0};
    memcpy(stem, image->stem, sizeof image->stem);
    const Library *library = &kiln_emulator_library_1;
    if (!count_kernels(library, image->unit))
        library = open_neighbour(stem);
    size_t count = library ? count_kernels(library, image->unit) : 0;
    if (!count) {
        snprintf(why_not, REPORT_BYTES,
                 "%s is not from the same build as this pack, nor is any %s" KILN_EMULATOR_EXTENSION " in its folder",
                 own_path(), stem);
        return NULL;
    }

    Function *functions = calloc(count + 1, sizeof *functions), *next = functions;
    if (!functions)
        snprintf(why_not, REPORT_BYTES, "the emulator is out of memory");
    for (const emulator_kernel *const *kernel = library->kernels; next && kernel != library->kernels_end; kernel++)
        if ((*kernel)->unit == image->unit)
            *next++ = (Function){library, *kernel};
    return functions;
}

Function *find_function(Function *unit, const char *symbol) {
    while (unit->kernel && strcmp(unit->kernel->symbol, symbol) != 0)
        unit++;
    return unit->kernel ? unit : NULL;
}
