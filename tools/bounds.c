#include "bounds.h"

#include <inttypes.h>

void say_bound(kiln_message *message, const kiln_pack *pack, const pack_field *field, const pack_bound *bound) {
    if (bound->min == bound->max) {
        kiln_say_value(message, pack, field, bound->min);
        return;
    }
    if (bound->max != INT64_MAX)
        kiln_say(message, "%" PRId64 "..%" PRId64, bound->min, bound->max);
    else if (bound->min > 0)
        kiln_say(message, "%" PRId64 "..", bound->min);
    else
        kiln_say(message, "any");
    if (bound->multiple_of > 1)
        kiln_say(message, "/%" PRId64, bound->multiple_of);
}

kiln_status make_typical_key(const kiln_pack *pack, const pack_op *op, const pack_variant *variant, kiln_key *key) {
    int64_t values[PACK_MAX_FIELDS];
    for (uint32_t i = 0; i < op->fields.count; i++)
        values[i] = KILN_RECORDS(pack, variant, bounds)[i].typical;
    return kiln_make_key(pack, op, values, op->fields.count, key);
}
