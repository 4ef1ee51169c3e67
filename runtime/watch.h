/* Telling of lookups, once for each key: to $KILN_LOG, to the miss log and to the program's callback. */
#ifndef KILN_WATCH_H
#define KILN_WATCH_H

#include <stdatomic.h>

#include "plan.h"

/* Reads the environment. False if there is no memory. */
bool kiln_start_watching(kiln_pack *pack);
void kiln_stop_watching(kiln_pack *pack);

void kiln_tell_watchers(const kiln_plan *plan);

/* For a plan that is loaded, or that has no variant because none serves its key. The last error then says why. */
__attribute__((always_inline)) static inline void kiln_watch(const kiln_pack *pack, const kiln_plan *plan) {
    if (atomic_load_explicit(&pack->watchers, memory_order_relaxed))
        kiln_tell_watchers(plan);
}

#endif
