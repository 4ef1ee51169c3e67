/* For those who confine a plan's launch with kiln_emulator_confine. */
#ifndef KILN_EMULATOR_REGIONS_H
#define KILN_EMULATOR_REGIONS_H

#include "control.h"
#include "plan.h"

typedef struct {
    kiln_emulator_region items[PACK_MAX_ARGUMENTS + PACK_MAX_BUFFERS];
    size_t count;
} Regions;

/* The named buffers of the variant that kiln_check_launch gave. */
static inline void add_workspace(Regions *regions, const kiln_plan *plan, const pack_variant *variant,
                                 void *workspace) {
    const kiln_candidate *chosen = variant == plan->primary.variant ? &plan->primary : &plan->fallback;
    const pack_buffer *buffers = KILN_RECORDS(plan->key.pack, variant, buffers);
    uint64_t address = (uintptr_t)workspace;
    for (uint32_t i = 0; i < variant->buffers.count; i++) {
        int64_t bytes = chosen->slots[buffers[i].bytes];
        regions->items[regions->count++] =
            (kiln_emulator_region){kiln_text(plan->key.pack, buffers[i].name), address, (uint64_t)bytes, false};
        address += (uint64_t)kiln_round_buffer(bytes);
    }
}

#endif
