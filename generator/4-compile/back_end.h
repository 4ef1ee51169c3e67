/* What differs between compiling a unit for a GPU and for the emulator. */
#ifndef KILNC_BACK_END_H
#define KILNC_BACK_END_H

#include "files.h"
#include "flags.h"
#include "ninja.h"
#include "workshop.h"

typedef struct {
    const char *products[5]; /* their extensions, up to a null; the first is made last */
    bool (*is_whole)(Text first_product);

    /* The content of UNIT.entries, which names the kernels that are launched. */
    Text (*list_entries)(const Unit *unit);

    /* After Ninja: fills in the unit's image and drivers, and what is known of its launches. */
    void (*collect)(const Commands *commands, Unit *unit);
} BackEnd;

extern const BackEnd gpu_back_end, host_back_end;

/* `includes` are the -I flags of the manifest's folders and of <kiln/...>. */
void choose_gpu_flags(Commands *commands, Strings includes, const Flags *flags);
void choose_host_flags(Commands *commands, Strings includes, Workshop *workshop);

#define MACROS_FILE "manifest-macros.h"

static inline const char *file_of(const Unit *unit, const char *extension) {
    return format("%s.%s", unit->name, extension);
}

static inline bool read_product(const char *folder, const Unit *unit, const char *extension, Text *content) {
    return read_file(join_path(folder, file_of(unit, extension)), content);
}

#endif
