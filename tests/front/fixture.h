/* Runs the front end on a few lines of source, in a process of its own, because an error ends the process. */
#ifndef FRONT_FIXTURE_H
#define FRONT_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* kilnc has its own */

#include "templates.h"

/* The op `sum` in first/family/sum.h, and its template `plain` in first/family/plain.cu. The search folders are first/
 * and second/, and headers/ is an include_dir. What is null has a default, which fixture.c shows. A `@` in any text
 * marks the place of the error that is expected. */
typedef struct {
    const char *op;          /* inside the op's namespace */
    const char *rules;       /* inside its rules */
    const char *template;    /* inside the template's namespace, before the recipe */
    const char *recipe;      /* inside its recipe */
    const char *files[4][2]; /* other paths and their contents; these may also replace the two above */
    const char *key;         /* as the fields of a manifest's entry; each request is specialised with each template */
    unsigned sm;
    NamedValue pinned;
    const char *says[6]; /* parts of the error, or of what describe.c prints. One that starts with ! must be absent. */
    void (*then)(Variants variants); /* what else to do in that process */
} Case;

void check_case(Case test);
#define CHECK(...) check_case((Case){__VA_ARGS__})

/* The pattern once for each number below `count`, which replaces every $. */
const char *repeat(const char *pattern, int count);

const char *builtin_templates(void);

void describe_op(const Op *op);
void describe_variant(const Variant *variant);

#endif
