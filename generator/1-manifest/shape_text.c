#include "shape_text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "bounds.h"
#include "numbers.h"

/* ---- Without the op ---- */

static bool is_name(const char *text, size_t length) {
    return length > 0 && strspn(text, NAME_CHARACTERS) == length && !isdigit((unsigned char)text[0]);
}

/* Steps past the word if it comes next. */
static bool take_word(const char **text, const char *word) {
    bool is_next = strncasecmp(*text, word, strlen(word)) == 0;
    *text += is_next ? strlen(word) : 0;
    return is_next;
}

static bool take_size(const char **text, int64_t *size) {
    size_t digits = strspn(*text, "0123456789");
    bool is_next = digits > 0 && !read_whole_number(copy_text(*text, digits), size);
    *text += is_next ? digits : 0;
    return is_next;
}

static bool parse_sizes(const char *text, pack_bound *sizes) {
    *sizes = (pack_bound){.max = INT64_MAX, .multiple_of = 1};
    if (!take_word(&text, "any")) {
        if (!take_size(&text, &sizes->min))
            return false;
        if (!take_word(&text, "..")) {
            sizes->max = sizes->min;
            return !*text;
        }
        take_size(&text, &sizes->max);
    }
    if (take_word(&text, "/") && !(take_size(&text, &sizes->multiple_of) && sizes->multiple_of > 0))
        return false;
    return !*text;
}

static FieldText read_field_text(const char *word, Place place) {
    size_t length = strcspn(word, "=");
    if (!word[length] || !is_name(word, length))
        fail(place, "expected FIELD=VALUE after the shape's op, but found '%s'", word);
    FieldText field = {.field = copy_text(word, length), .value = word + length + 1};
    field.is_choice = !parse_sizes(field.value, &field.sizes);
    if (field.is_choice && !is_name(field.value, strlen(field.value)))
        fail(place, "%s: '%s' is not a choice, a size or a range; write one as f16, 64, any, 1..8, 16.. or 8..64/8",
             field.field, field.value);
    if (!field.is_choice && !trim_range(&field.sizes))
        fail(place, "%s: no size lies in the range '%s'", field.field, field.value);
    return field;
}

static const FieldText *find_field_text(ShapeText shape, const char *name) {
    for (size_t i = 0; i < shape.fields.count; i++)
        if (strcmp(shape.fields.items[i].field, name) == 0)
            return &shape.fields.items[i];
    return NULL;
}

ShapeText read_shape_text(const char *text, Place place) {
    Strings words = split_words(text, " \t\n");
    if (words.count == 0 || !is_name(words.items[0], strlen(words.items[0])))
        fail(place, "a shape starts with an op's name, and '%s' does not", text);
    ShapeText shape = {.text = text, .op = words.items[0]};
    for (size_t i = 1; i < words.count; i++) {
        FieldText field = read_field_text(words.items[i], place);
        if (find_field_text(shape, field.field))
            fail(place, "the shape gives %s twice", field.field);
        PUSH(shape.fields, field);
    }
    return shape;
}

/* ---- With the op ---- */

static bool bind_field_text(const FieldText *text, const Field *field, pack_bound *bound) {
    const NamedValue *choice = find_choice(field, text->value);
    *bound = choice ? fixed_bound(choice->value) : text->sizes;
    return field->choices.count ? choice != NULL : !text->is_choice;
}

const char *bind_shape_text(ShapeText shape, const Op *op, pack_bound *bounds) {
    for (size_t i = 0; i < shape.fields.count; i++)
        if (field_index(op, shape.fields.items[i].field) < 0)
            return format("the op has no field '%s'", shape.fields.items[i].field);
    for (size_t i = 0; i < op->fields.count; i++) {
        const Field *field = &op->fields.items[i];
        const FieldText *text = find_field_text(shape, field->name);
        if (!text)
            bounds[i] = unspoken_bound(op, bounds, i);
        else if (!bind_field_text(text, field, &bounds[i]))
            return format("the op has no %s '%s'", field->name, text->value);
        if (field->choices.count && !is_fixed(bounds[i]))
            return format("the op needs a value for %s", field->name);
    }
    return NULL;
}
