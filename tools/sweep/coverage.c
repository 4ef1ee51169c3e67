/* The summary is built once, as JSON, and the text is a view of that. */
#include "coverage.h"

#include <string.h>

#include "targets.h"

static json_t *find_template(json_t *templates, const char *op, const char *name) {
    size_t i;
    json_t *row;
    json_array_foreach(templates, i, row) {
        if (strcmp(text_at(row, "op"), op) == 0 && strcmp(text_at(row, "template"), name) == 0)
            return row;
    }
    row = append_object(templates);
    set_text(row, "op", op);
    set_text(row, "template", name);
    set_integer(row, "variants_run", 0);
    add_object(row, "knobs");
    add_array(row, "not_run");
    return row;
}

/* The values stay distinct and in order. */
static void add_knob_value(json_t *knobs, const char *name, int32_t value) {
    json_t *values = json_object_get(knobs, name) ? json_object_get(knobs, name) : add_array(knobs, name);
    size_t i = 0;
    while (i < json_array_size(values) && json_integer_value(json_array_get(values, i)) < value)
        i++;
    bool is_new = i == json_array_size(values) || json_integer_value(json_array_get(values, i)) != value;
    if (is_new && json_array_insert_new(values, i, json_integer(value)) != 0)
        fail("out of memory");
}

static void add_variant(json_t *row, const kiln_pack *pack, const pack_variant *variant, const Coverage *coverage) {
    if (coverage->fate == COVERED) {
        set_integer(row, "variants_run", integer_at(row, "variants_run") + 1);
        const pack_knob *knobs = KILN_RECORDS(pack, variant, knobs);
        for (uint32_t i = 0; i < variant->knobs.count; i++)
            add_knob_value(json_object_get(row, "knobs"), kiln_text(pack, knobs[i].name), knobs[i].value);
        return;
    }
    json_t *other = append_object(json_object_get(row, "not_run"));
    set_text(other, "variant", kiln_text(pack, variant->name));
    set_text(other, "target", kiln_name_target(pack->tables.targets[variant->target]).text);
    set_boolean(other, "could_run", coverage->fate == MISSED);
    set_text(other, "reason", coverage->reason);
}

json_t *document_coverage(const kiln_pack *pack, const Coverage *coverage) {
    const pack_tables *tables = &pack->tables;
    json_t *templates = json_array();
    for (const pack_op *op = tables->ops; op < tables->ops + tables->ops_count; op++)
        for (uint32_t i = op->variants.first; i < op->variants.first + op->variants.count; i++) {
            const pack_variant *variant = &tables->variants[i];
            if (coverage[i].fate != NOT_WANTED)
                add_variant(
                    find_template(templates, kiln_text(pack, op->name), kiln_text(pack, variant->template_name)), pack,
                    variant, &coverage[i]);
        }
    return templates;
}

unsigned count_missed(const kiln_pack *pack, const Coverage *coverage) {
    unsigned count = 0;
    for (uint32_t i = 0; i < pack->tables.variants_count; i++)
        count += coverage[i].fate == MISSED;
    return count;
}

/* ---- The text ---- */

static void print_knobs(json_t *knobs) {
    const char *name;
    size_t i;
    json_t *values, *value;
    json_object_foreach(knobs, name, values) {
        printf(" %s", name);
        json_array_foreach(values, i, value) { printf("%c%lld", i ? ',' : '=', (long long)json_integer_value(value)); }
    }
}

static bool are_alike(const json_t *a, const json_t *b) {
    return b && !is_set(b, "could_run") && strcmp(text_at(a, "reason"), text_at(b, "reason")) == 0;
}

/* Neighbours that are for another device share a line. */
static void print_not_run(const json_t *others) {
    size_t i, alike = 0;
    json_t *other;
    json_array_foreach(others, i, other) {
        if (is_set(other, "could_run")) {
            printf("    NOT RUN  %s: %s\n", text_at(other, "variant"), text_at(other, "reason"));
        } else if (are_alike(other, json_array_get(others, i + 1))) {
            alike++;
        } else {
            printf("    %zu for another device: %s\n", alike + 1, text_at(other, "reason"));
            alike = 0;
        }
    }
}

void print_coverage(const json_t *templates) {
    size_t i;
    json_t *row;
    puts("coverage");
    json_array_foreach(templates, i, row) {
        const json_t *others = json_object_get(row, "not_run");
        long long run = integer_at(row, "variants_run");
        printf("  %s::%s: %lld of %lld variants%s", text_at(row, "op"), text_at(row, "template"), run,
               run + (long long)json_array_size(others),
               json_object_size(json_object_get(row, "knobs")) ? ", with" : "");
        print_knobs(json_object_get(row, "knobs"));
        putchar('\n');
        print_not_run(others);
    }
}
