/* Reading a key's text:
 *
 *     key   = op {field "=" value}        separated by white space, in any letter case
 *     value = digits | a choice's name
 */
#include <string.h>

#include "element.h"
#include "key.h"

static const char spaces[] = " \t\r\n";

typedef struct {
    const char *start;
    int length;
} Word;

static Word next_word(const char **text) {
    const char *start = *text + strspn(*text, spaces);
    *text = start + strcspn(start, spaces);
    return (Word){start, (int)(*text - start)};
}

static kiln_status find_op(const kiln_pack *pack, Word name, int *op) {
    for (*op = 0; *op < kiln_op_count(pack); ++*op)
        if (kiln_spells(name.start, name.length, kiln_text(pack, pack->tables.ops[*op].name)))
            return KILN_OK;
    *op = -1;
    kiln_message *error = kiln_new_error();
    kiln_say(error, "the pack has no op '%.*s'; its ops are: ", name.length, name.start);
    kiln_say_names(error, pack, pack->tables.ops, sizeof(pack_op), pack->tables.ops_count);
    return KILN_ERROR_KEY;
}

kiln_status kiln_find_op(const kiln_pack *pack, const char *name, int *op) {
    KILN_NEED(pack && name && op);
    return find_op(pack, (Word){name, (int)strnlen(name, PACK_MAX_KEY_BYTES)}, op);
}

static bool parse_dimension(Word word, int64_t *value) {
    *value = 0;
    for (int i = 0; i < word.length; i++)
        if (word.start[i] < '0' || word.start[i] > '9' || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, word.start[i] - '0', value))
            return false;
    return word.length > 0;
}

static bool parse_choice(const kiln_pack *pack, const pack_field *field, Word word, int64_t *value) {
    const pack_choice *choices = KILN_RECORDS(pack, field, choices);
    for (uint32_t i = 0; i < field->choices.count; i++) {
        *value = choices[i].value;
        if (kiln_spells(word.start, word.length, kiln_text(pack, choices[i].name)))
            return true;
    }
    const char *type = kiln_type_name(kiln_parse_type(word.start, word.length));
    return type && !kiln_spells(word.start, word.length, type) &&
           parse_choice(pack, field, (Word){type, (int)strlen(type)}, value);
}

static kiln_message *new_error(const kiln_pack *pack, const pack_op *op, Word setting, const char *fault) {
    kiln_message *error = kiln_new_error();
    kiln_say(error, "%s: '%.*s' %s", kiln_text(pack, op->name), setting.length, setting.start, fault);
    return error;
}

static bool parse_setting(const kiln_pack *pack, const pack_op *op, Word setting, int64_t *values) {
    const char *equals = memchr(setting.start, '=', setting.length);
    if (!equals) {
        new_error(pack, op, setting, "is not of the form field=value");
        return false;
    }
    uint32_t index = kiln_find_field(pack, op, setting.start, equals - setting.start);
    if (index == PACK_NONE) {
        KILN_SAY_NAMES(new_error(pack, op, setting, "names no field; the fields are: "), pack, op, fields);
        return false;
    }
    const pack_field *field = &KILN_RECORDS(pack, op, fields)[index];
    Word value = {equals + 1, (int)(setting.start + setting.length - equals - 1)};
    if (values[index] != KILN_DEFAULT)
        new_error(pack, op, setting, "repeats a field");
    else if (field->choices.count && !parse_choice(pack, field, value, &values[index]))
        KILN_SAY_NAMES(new_error(pack, op, setting, "is not one of the choices: "), pack, field, choices);
    else if (!field->choices.count && !parse_dimension(value, &values[index]))
        new_error(pack, op, setting, "is not a whole number from 0 to 2^63 - 1");
    else
        return true;
    return false;
}

kiln_status kiln_parse_key(const kiln_pack *pack, const char *text, kiln_key *key) {
    if (strnlen(text, PACK_MAX_KEY_BYTES + 1) > PACK_MAX_KEY_BYTES)
        return KILN_FAIL(KILN_ERROR_KEY, "the key '%.40s...' is longer than %d bytes", text, PACK_MAX_KEY_BYTES);
    int index;
    KILN_TRY(find_op(pack, next_word(&text), &index));
    const pack_op *op = &pack->tables.ops[index];
    int64_t values[PACK_MAX_FIELDS];
    for (int i = 0; i < PACK_MAX_FIELDS; i++)
        values[i] = KILN_DEFAULT;
    for (Word setting = next_word(&text); setting.length; setting = next_word(&text))
        if (!parse_setting(pack, op, setting, values))
            return KILN_ERROR_KEY;
    return kiln_make_key(pack, op, values, op->fields.count, key);
}
