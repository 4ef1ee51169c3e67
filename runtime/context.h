/* What a pack has loaded into each CUDA context. Writers hold the loading lock; readers need none. */
#ifndef KILN_CONTEXT_H
#define KILN_CONTEXT_H

#include <stdatomic.h>

#include "memo.h"

typedef struct kiln_context {
    struct kiln_context *next;
    unsigned long long id;
    kiln_device device;
    kiln_memo memo;
    _Atomic(void **) functions[]; /* for each variant: null until it is loaded, then a CUfunction for each launch */
} kiln_context;

/* The pack's record for the thread's current context, made on first use. */
kiln_status kiln_find_context(kiln_pack *pack, kiln_context **context);

/* Does nothing, and takes no lock, if the variant is already loaded. */
kiln_status kiln_load_variant(kiln_pack *pack, kiln_context *context, const pack_variant *variant);

static inline void **kiln_functions(const kiln_pack *pack, const kiln_context *context, const pack_variant *variant) {
    return atomic_load_explicit(&context->functions[variant - pack->tables.variants], memory_order_acquire);
}

void kiln_unload(kiln_pack *pack);

#endif
