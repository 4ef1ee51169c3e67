/* Binds variants and reads their recipes. Those of one template and target are parsed together. */
#include <string.h>

#include "catalog.h"
#include "emit.h"
#include "knobs.h"
#include "lower.h"

enum { MOST_VARIANTS_A_PARSE = 32 };

typedef struct {
    size_t count;
    Variant *variants[MOST_VARIANTS_A_PARSE];
    size_t ends[MOST_VARIANTS_A_PARSE]; /* of each one's text */
} Batch;

/* A tuning record may be older than its template, and must not fail the build. */
static void fail_in_variant(Variant *variant, Place place, const char *message) {
    const Template *template = variant->template;
    if (variant->is_tuned) {
        variant->refusal = format("%s:%u: %s", place.file, place.line, message);
        return;
    }
    fail(place, "%s\n(in %s::%s%s, for %s on sm_%u)", message, template->op->name, template->name,
         describe_knobs(variant->pinned_knobs), describe_bounds(template->op, variant->bounds),
         variant->architecture.sm);
}

/* ---- One variant ---- */

static void check_pinned_knobs(const Variant *variant) {
    const Template *template = variant->template;
    for (size_t i = 0; i < variant->pinned_knobs.count; i++) {
        const char *name = variant->pinned_knobs.items[i].name;
        if (!has_word(template->knobs, name))
            fail(variant->requested_at, "%s::%s has no knob '%s'%s", template->op->name, template->name, name,
                 suggest(name, template->knobs));
    }
}

/* In order of precedence: a requirement that fails, a static_assert that fails, clang's errors, and lowering's. */
static void read_variant(const Parse *parse, Variant *variant, ParseErrors errors) {
    const Template *template = variant->template;
    Cursors declarations = template_declarations(template, within_namespace(parse->declarations, variant->name));
    Lowering lowering = {.parse = parse, .op = template->op, .variant = variant, .path = constant(1)};
    const ParseError *mistake = first_mistake(errors);
    if (mistake) {
        lowering.error = mistake->message;
        lowering.error_place = mistake->place;
    }
    variant->refusal = NULL;
    variant->recipe = (Recipe){0};
    lower_top_function(&lowering, find_recipe(parse, template, declarations));
    for (size_t i = 0; i < errors.count && !variant->refusal; i++)
        if (errors.items[i].kind == ERROR_ASSERTION)
            variant->refusal = errors.items[i].message;
    if (lowering.error && !variant->refusal)
        fail_in_variant(variant, lowering.error_place, lowering.error);
    read_knobs(variant, declarations);
}

/* ---- A batch ---- */

static ParseErrors errors_of(const Parse *parse, const Batch *batch, size_t position) {
    size_t start = position ? batch->ends[position - 1] : 0;
    size_t end = position + 1 < batch->count ? batch->ends[position] : SIZE_MAX;
    ParseErrors errors = {0};
    for (size_t i = 0; i < parse->errors.count; i++) {
        ParseError error = parse->errors.items[i];
        if (!error.is_in_text || (start <= error.span.start && error.span.start < end))
            PUSH(errors, error);
    }
    return errors;
}

/* clang instantiates a header's template once, so it reports an error there only for the first variant that has it. */
static bool has_shared_error(const Parse *parse) {
    for (size_t i = 0; i < parse->errors.count; i++)
        if (!parse->errors.items[i].is_in_text && parse->errors.items[i].kind != ERROR_LEFT_TO_NVCC)
            return true;
    return false;
}

static void read_variants(const Parse *parse, const Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        ParseErrors errors = errors_of(parse, batch, i);
        const ParseError *mistake = first_mistake(errors);
        if (mistake && mistake->kind == ERROR_MISWRITTEN)
            fail_in_variant(batch->variants[i], mistake->place, mistake->message);
        else
            read_variant(parse, batch->variants[i], errors);
    }
}

static void specialise_batch(const Catalog *catalog, Batch *batch) {
    static Text text; /* reused, because the arena never frees */
    text.length = 0;
    for (size_t i = 0; i < batch->count; i++) {
        append_variant(&text, batch->variants[i], true);
        batch->ends[i] = text.length;
    }
    const Variant *first = batch->variants[0];
    const struct TemplateSource *template = first->template->source;
    Parse parse = parse_text(&catalog->search, &template->source, text, first->architecture);
    if (batch->count > 1 && has_shared_error(&parse))
        for (size_t i = 0; i < batch->count; i++)
            specialise_batch(catalog, &(Batch){1, {batch->variants[i]}, {0}});
    else
        read_variants(&parse, batch);
    close_parse(&parse);
}

static bool can_join(const Batch *batch, const Variant *variant) {
    for (size_t i = 0; i < batch->count; i++) {
        const Variant *other = batch->variants[i];
        if (other->template != variant->template || other->architecture.sm != variant->architecture.sm ||
            other->architecture.suffix != variant->architecture.suffix || strcmp(other->name, variant->name) == 0)
            return false;
    }
    return true;
}

void specialise(Catalog *catalog, Variants variants) {
    bool *is_taken = allocate(variants.count * sizeof *is_taken);
    for (size_t first = 0; first < variants.count; first++) {
        if (is_taken[first])
            continue;
        Batch batch = {0};
        for (size_t i = first; i < variants.count && batch.count < MOST_VARIANTS_A_PARSE; i++)
            if (!is_taken[i] && can_join(&batch, variants.items[i])) {
                check_pinned_knobs(variants.items[i]);
                batch.variants[batch.count++] = variants.items[i];
                is_taken[i] = true;
            }
        specialise_batch(catalog, &batch);
    }
}
