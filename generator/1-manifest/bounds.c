#include "bounds.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "element.h"
#include "numbers.h"

Strings field_names(const Op *op) {
    Strings names = {0};
    for (size_t i = 0; i < op->fields.count; i++)
        PUSH(names, op->fields.items[i].name);
    return names;
}

int field_index(const Op *op, const char *name) {
    for (size_t i = 0; i < op->fields.count; i++)
        if (strcmp(op->fields.items[i].name, name) == 0)
            return (int)i;
    return -1;
}

Strings choice_names(const Field *field) {
    Strings names = {0};
    for (size_t i = 0; i < field->choices.count; i++)
        PUSH(names, field->choices.items[i].name);
    return names;
}

const char *choice_name(const Field *field, int64_t value) {
    for (size_t i = 0; i < field->choices.count; i++)
        if (field->choices.items[i].value == value)
            return field->choices.items[i].name;
    return NULL;
}

const Expression *fold_with_bounds(const Expression *expression, const pack_bound *bounds, size_t count) {
    int64_t known[PACK_MAX_FIELDS];
    for (size_t i = 0; i < PACK_MAX_FIELDS; i++)
        known[i] = i < count && is_fixed(bounds[i]) ? bounds[i].min : PACK_INVALID;
    return substitute(expression, known, NULL);
}

pack_bound unspoken_bound(const Op *op, const pack_bound *bounds, size_t index) {
    const Field *field = &op->fields.items[index];
    const Expression *value = field->default_value ? fold_with_bounds(field->default_value, bounds, index) : NULL;
    return value && is_constant(value) ? fixed_bound(value->value) : open_bound(field);
}

Request general_request(const Request *request) {
    const Op *op = request->op;
    pack_bound *bounds = allocate(op->fields.count * sizeof *bounds);
    for (size_t i = 0; i < op->fields.count; i++)
        bounds[i] = op->fields.items[i].choices.count ? request->bounds[i] : open_bound(&op->fields.items[i]);
    return (Request){.op = op, .bounds = bounds, .general = true, .place = request->place};
}

/* ---- Reading ---- */

static const NamedValue *find_spelt_choice(const Field *field, const char *name) {
    for (size_t i = 0; i < field->choices.count; i++)
        if (strcasecmp(field->choices.items[i].name, name) == 0)
            return &field->choices.items[i];
    return NULL;
}

const NamedValue *find_choice(const Field *field, const char *name) {
    const NamedValue *choice = find_spelt_choice(field, name);
    kiln_type type = kiln_parse_type(name, strlen(name));
    return !choice && type ? find_spelt_choice(field, kiln_type_name(type)) : choice;
}

static int64_t read_choice(const Op *op, const Field *field, const Yaml *value) {
    const char *text = value->kind == YAML_TEXT ? value->text : yaml_text(value, format("a name for %s", field->name));
    const NamedValue *choice = find_choice(field, text);
    if (choice)
        return choice->value;
    Strings names = choice_names(field);
    if (kiln_parse_type(text, strlen(text)) || strcasecmp(text, "any") == 0) /* no slip of the pen */
        fail(value->place, "%s has no %s '%s'; it has %s", op->name, field->name, text, join_words(names));
    fail(value->place, "%s has no %s '%s'%s", op->name, field->name, text, suggest(text, names));
}

static int64_t read_size(const char *name, const char *text, Place place) {
    int64_t size = 0;
    const char *problem = read_whole_number(text, &size);
    if (problem)
        fail(place, "%s: '%s' %s", name, text, problem);
    return size;
}

static int64_t read_range_member(const Yaml *range, const char *key, int64_t fallback) {
    const Yaml *value = yaml_member(range, key);
    return value ? read_size(key, yaml_text(value, "a whole number"), value->place) : fallback;
}

static bool is_within(pack_bound bound, int64_t size) {
    return size >= bound.min && size <= bound.max && size % bound.multiple_of == 0;
}

/* For `size` no greater than some multiple of `step`, so that nothing overflows. */
static int64_t next_multiple(int64_t size, int64_t step) { return size + (step - size % step) % step; }

bool trim_range(pack_bound *range) {
    int64_t last = range->max - range->max % range->multiple_of;
    if (last < range->min)
        return false;
    range->min = next_multiple(range->min, range->multiple_of);
    if (range->min == last)
        *range = fixed_bound(last);
    else if (range->max != INT64_MAX)
        range->max = last;
    return true;
}

static int64_t choose_typical(const Field *field, pack_bound bound) {
    if (bound.max != INT64_MAX)
        return bound.max;
    bool sample_fits = field->sample >= bound.min && field->sample <= INT64_MAX - bound.multiple_of;
    return sample_fits ? next_multiple(field->sample, bound.multiple_of) : bound.min;
}

/* range: { min, max, multiple_of, typical }, each optional */
static pack_bound read_range(const Field *field, const Yaml *range) {
    check_yaml_keys(range, WORDS("min", "max", "multiple_of", "typical"), "a range has no key");
    int64_t min = read_range_member(range, "min", 0), max = read_range_member(range, "max", INT64_MAX);
    int64_t step = read_range_member(range, "multiple_of", 1);
    if (step == 0)
        fail(yaml_member(range, "multiple_of")->place, "multiple_of must be at least 1");
    if (min > max)
        fail(range->place, "%s: min %" PRId64 " is greater than max %" PRId64, field->name, min, max);
    pack_bound bound = {min, max, step, 0};
    if (!trim_range(&bound))
        fail(range->place, "%s: no multiple of %" PRId64 " lies in this range", field->name, step);

    bound.typical = read_range_member(range, "typical", choose_typical(field, bound));
    if (!is_within(bound, bound.typical))
        fail(yaml_member(range, "typical")->place, "%s: typical %" PRId64 " is not one of the range's values",
             field->name, bound.typical);
    return bound;
}

/* span: size '..' size */
static BoundRun read_span(const Field *field, const Yaml *span, const char *dots) {
    const char *end = dots, *second = dots + 2 + strspn(dots + 2, " ");
    while (end > span->text && end[-1] == ' ')
        end--;
    if (end == span->text || !*second)
        fail(span->place, "%s: '%s' needs both ends; one variant for a range is written {min: A, max: B}", field->name,
             span->text);
    int64_t first = read_size(field->name, copy_text(span->text, (size_t)(end - span->text)), span->place);
    int64_t last = read_size(field->name, second, span->place);
    if (first > last)
        fail(span->place, "%s: '%s' is empty; put the smaller number first", field->name, span->text);
    return (BoundRun){fixed_bound(first), (uint64_t)(last - first) + 1};
}

/* item: choice | size | span | range | 'any' */
static BoundRun read_item(const Op *op, const Field *field, const Yaml *item) {
    if (field->choices.count)
        return (BoundRun){fixed_bound(read_choice(op, field, item)), 1};
    if (item->kind == YAML_MAPPING)
        return (BoundRun){read_range(field, item), 1};
    const char *text = yaml_text(item, "a size, a range or 'any'"), *dots = strstr(text, "..");
    if (strcasecmp(text, "any") == 0)
        return (BoundRun){open_bound(field), 1};
    return dots ? read_span(field, item, dots) : (BoundRun){fixed_bound(read_size(field->name, text, item->place)), 1};
}

BoundRuns read_bounds(const Op *op, const Field *field, const Yaml *value) {
    YamlList items = yaml_items(value);
    if (items.count == 0)
        fail(value->place, "%s has no value; give it one, or leave it out", field->name);
    BoundRuns runs = {0};
    for (size_t i = 0; i < items.count; i++)
        PUSH(runs, read_item(op, field, items.items[i]));
    return runs;
}

/* ---- Writing ---- */

static bool is_open(pack_bound bound) { return bound.min == 0 && bound.max == INT64_MAX && bound.multiple_of == 1; }

static void append_bound(Text *text, const Field *field, pack_bound bound) {
    const char *choice = choice_name(field, bound.min);
    if (choice || is_open(bound)) {
        append(text, "%s", choice ? choice : "any");
        return;
    }
    append(text, "%" PRId64, bound.min);
    if (is_fixed(bound))
        return;
    append(text, "..");
    if (bound.max != INT64_MAX)
        append(text, "%" PRId64, bound.max);
    if (bound.multiple_of != 1)
        append(text, " by %" PRId64, bound.multiple_of);
}

bool goes_without_saying(const Op *op, const pack_bound *bounds, size_t index) {
    pack_bound unspoken = unspoken_bound(op, bounds, index);
    return memcmp(&bounds[index], &unspoken, offsetof(pack_bound, typical)) == 0;
}

const char *describe_bounds(const Op *op, const pack_bound *bounds) {
    Text text = {0};
    append(&text, "%s", op->name);
    for (size_t i = 0; i < op->fields.count; i++)
        if (!goes_without_saying(op, bounds, i)) {
            append(&text, " %s=", op->fields.items[i].name);
            append_bound(&text, &op->fields.items[i], bounds[i]);
        }
    return text.data;
}

const char *placeholder_at(const char *text) {
    size_t length = *text == '{' ? strspn(text + 1, NAME_CHARACTERS) : 0;
    return length && text[length + 1] == '}' ? copy_text(text + 1, length) : NULL;
}

const char *fill_message(const char *message, const Op *op, const pack_bound *bounds) {
    Text text = {0};
    while (*message) {
        const char *name = placeholder_at(message);
        int index = name ? field_index(op, name) : -1;
        if (index >= 0) {
            append_bound(&text, &op->fields.items[index], bounds[index]);
            message += strlen(name) + strlen("{}");
        } else {
            append_bytes(&text, message++, 1);
        }
    }
    return text.data ? text.data : "";
}
