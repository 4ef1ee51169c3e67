/* Keys: parsed, completed with their defaults, checked against their op's rules and printed. No driver is needed. */
#ifndef KILN_KEY_H
#define KILN_KEY_H

#include "evaluate.h"
#include "message.h"
#include "pack.h"

/* A valid key. */
typedef struct {
    const kiln_pack *pack;
    const pack_op *op;
    int64_t argument_bytes[PACK_MAX_ARGUMENTS]; /* from the first element to the end of the last */
    int64_t slots[PACK_MAX_SLOTS]; /* of the op's program, as far as lookup knows them; slot i is field i */
} kiln_key;

kiln_status kiln_parse_key(const kiln_pack *pack, const char *text, kiln_key *key);

/* The values are as kiln_lookup_values takes them. */
kiln_status kiln_make_key(const kiln_pack *pack, const pack_op *op, const int64_t *values, size_t count, kiln_key *key);

/* Checks a launch's arguments against the op's launch-stage rules. To ask only whether some arguments may be present
 * together, pass &(kiln_call){.given = bits}. */
kiln_status kiln_check_rules(const kiln_key *key, const kiln_call *call);

/* The first requirement that fails, of those whose condition is a slot from `first` up to `end`; or null. */
const pack_requirement *kiln_first_unmet(const kiln_pack *pack, pack_range requirements, pack_slot first, pack_slot end,
                                         const int64_t *slots);

/* The index of the op's field with this name, in any letter case; or PACK_NONE. */
uint32_t kiln_find_field(const kiln_pack *pack, const pack_op *op, const char *name, size_t length);

static inline bool kiln_has_default_value(const kiln_key *key, uint32_t field) {
    pack_slot slot = KILN_RECORDS(key->pack, key->op, fields)[field].default_value;
    return slot != PACK_NONE && key->slots[slot] == key->slots[field];
}

/* Returns the argument's rank under this key. */
int kiln_read_extents(const kiln_key *key, uint32_t argument, int64_t extents[PACK_MAX_RANK]);

/* A row is all that lies under one index of the outermost extent. */
typedef struct {
    int64_t count, length, stride; /* the last two in elements */
} kiln_rows;

kiln_rows kiln_read_rows(const kiln_key *key, uint32_t argument);

/* The canonical form. */
void kiln_say_key(kiln_message *message, const kiln_key *key);

/* A choice's name, or a number. */
void kiln_say_value(kiln_message *message, const kiln_pack *pack, const pack_field *field, int64_t value);

/* A requirement's message, with the key's values in place of {field}. */
void kiln_say_requirement(kiln_message *message, const kiln_key *key, const pack_requirement *requirement);

/* "a, b, c", for records that begin with their name. */
void kiln_say_names(kiln_message *message, const kiln_pack *pack, const void *records, size_t record_bytes,
                    uint32_t count);
#define KILN_SAY_NAMES(message, pack, owner, table)                                                                    \
    kiln_say_names(message, pack, KILN_RECORDS(pack, owner, table), sizeof *(pack)->tables.table, (owner)->table.count)

/* Starts the thread's last error with the key and a colon. */
kiln_message *kiln_new_key_error(const kiln_key *key);
#define KILN_FAIL_KEY(status, key, ...) (kiln_say(kiln_new_key_error(key), __VA_ARGS__), (status))

#endif
