/* print_requests MANIFEST [MOST]: prints the manifest's settings and requests, one a line. In place of the catalog it
 * has two ops, so that it needs no templates:
 *
 *     sum    dtype=f32 (f16, bf16, f32)  out_dtype=dtype  m  n  stride=1  pitch=n      n >= 1, n % stride == 0
 *     pool   mode (max, avg)  h
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bounds.h"
#include "kiln.h"
#include "manifest.h"

static const Expression *add_field(Op *op, const char *name, NamedValues choices, const Expression *default_value) {
    PUSH(op->fields, (Field){name, choices, default_value, .sample = 100});
    return field_value((unsigned)op->fields.count - 1, 0, INT64_MAX, 1);
}

static const Op *make_sum(void) {
    Op *op = NEW(Op);
    op->name = "sum";
    static NamedValue types[] = {{"f16", KILN_F16}, {"bf16", KILN_BF16}, {"f32", KILN_F32}};
    NamedValues dimension = {0};
    const Expression *dtype = add_field(op, "dtype", (NamedValues){types, 3}, constant(KILN_F32));
    add_field(op, "out_dtype", (NamedValues){types, 3}, dtype);
    add_field(op, "m", dimension, NULL);
    const Expression *n = add_field(op, "n", dimension, NULL);
    const Expression *stride = add_field(op, "stride", dimension, constant(1));
    add_field(op, "pitch", dimension, n);

    const Expression *divides = combine(PACK_EQUAL, combine(PACK_REMAINDER, n, stride, NULL), constant(0), NULL);
    PUSH(op->requirements, (Requirement){combine(PACK_LESS, constant(0), n, NULL), "n={n} must be positive", NOWHERE});
    PUSH(op->requirements, (Requirement){divides, "stride={stride} must divide n={n} {sic}", NOWHERE});

    Template *split = NEW(Template);
    *split = (Template){.op = op, .name = "split"};
    PUSH(split->knobs, "threads");
    PUSH(split->knobs, "unroll");
    PUSH(op->templates, split);
    return op;
}

static const Op *make_pool(void) {
    Op *op = NEW(Op);
    op->name = "pool";
    static NamedValue modes[] = {{"max", 0}, {"avg", 1}};
    add_field(op, "mode", (NamedValues){modes, 2}, NULL);
    add_field(op, "h", (NamedValues){0}, NULL);
    return op;
}

struct Catalog {
    const Op *sum, *pool;
};

Strings op_names(const Catalog *catalog) {
    Strings names = {0};
    PUSH(names, catalog->pool->name);
    PUSH(names, catalog->sum->name);
    return names;
}

const Op *find_op(Catalog *catalog, const char *name) {
    return strcmp(name, "sum") == 0 ? catalog->sum : strcmp(name, "pool") == 0 ? catalog->pool : NULL;
}

static void print_settings(const char *label, Strings values) {
    for (size_t i = 0; i < values.count; i++)
        printf("%s %s\n", label, values.items[i]);
}

static void print_request(const Request *request) {
    printf("%s", describe_bounds(request->op, request->bounds));
    for (size_t i = 0; i < request->op->fields.count; i++) {
        pack_bound bound = request->bounds[i];
        const Field *field = &request->op->fields.items[i];
        if (bound.typical != (bound.min == bound.max ? bound.min : field->sample))
            printf(" %s~%" PRId64, field->name, bound.typical);
    }
    if (request->template)
        printf(" by %s", request->template->name);
    for (size_t i = 0; i < request->knobs.count; i++)
        printf(" %s=%d", request->knobs.items[i].name, request->knobs.items[i].value);
    printf("%s\n", request->general ? "" : " alone");
}

int main(int count, char **arguments) {
    if (count < 2)
        return 2;
    Manifest manifest = read_manifest(arguments[1]);
    Catalog catalog = {make_sum(), make_pool()};
    Requests requests = expand_manifest(&manifest, &catalog, count > 2 ? strtoul(arguments[2], NULL, 10) : 10000);

    print_settings("templates", manifest.template_folders);
    print_settings("include_dir", manifest.include_dirs);
    print_settings("define", manifest.defines);
    for (size_t i = 0; i < manifest.nvcc_flags.count; i++)
        printf("flag %s\n", manifest.nvcc_flags.items[i]->text);
    for (size_t i = 0; i < manifest.tuning_files.count; i++)
        printf("tuning %s\n", manifest.tuning_files.items[i].path);
    for (size_t i = 0; i < requests.count; i++)
        print_request(&requests.items[i]);
    return 0;
}
