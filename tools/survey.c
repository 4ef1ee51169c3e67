#include "survey.h"

#include <inttypes.h>
#include <stdlib.h>

#include "gpu.h"
#include "index.h"
#include "pool.h"

/* ---- Keys ---- */

/* Adds the variant's typical key, if it serves that here. */
static void make_up_key(Survey *survey, const pack_op *op, const pack_variant *variant) {
    const kiln_pack *pack = survey->pack;
    int64_t values[PACK_MAX_FIELDS];
    for (uint32_t i = 0; i < op->fields.count; i++)
        values[i] = KILN_RECORDS(pack, variant, bounds)[i].typical;
    kiln_key key;
    kiln_candidate candidate;
    if (kiln_make_key(pack, op, values, op->fields.count, &key) != KILN_OK) {
        fprintf(stderr, "kiln: %s is left out, as its typical key is invalid: %s\n", kiln_text(pack, variant->name),
                kiln_last_error());
        return;
    }
    char text[PACK_MAX_KEY_BYTES + 1];
    kiln_message message = kiln_message_in(text, sizeof text);
    kiln_say_key(&message, &key);
    if (kiln_serves(&key, &survey->device, variant, &candidate, NULL) && !has_word(&survey->made_up_keys, text))
        add_word(&survey->made_up_keys, "%s", text);
}

static void make_up_keys_of_kind(Survey *survey, const pack_op *op, uint32_t flags) {
    const pack_variant *variants = KILN_RECORDS(survey->pack, op, variants);
    for (uint32_t i = 0; i < op->variants.count; i++)
        if ((variants[i].flags & (PACK_GENERAL | PACK_REFERENCE)) == flags)
            make_up_key(survey, op, &variants[i]);
}

static void make_up_keys(Survey *survey) {
    const pack_tables *tables = &survey->pack->tables;
    for (const pack_op *op = tables->ops; op < tables->ops + tables->ops_count; op++) {
        size_t before = survey->made_up_keys.count;
        make_up_keys_of_kind(survey, op, 0);
        if (survey->made_up_keys.count == before)
            make_up_keys_of_kind(survey, op, PACK_GENERAL);
    }
    if (!survey->made_up_keys.count)
        fail("no variant in %s runs on this GPU, an sm_%" PRId64 "; `kiln list` shows its targets",
             survey->options->pack_path, survey->device.facts[PACK_FACT_SM]);
    survey->keys = &survey->made_up_keys;
}

/* ---- Plans ---- */

/* Lookup finds only what is in the index, which leaves out references. So it is rebuilt from a copy of the variants in
 * which the specialised ones pass for such. */
static void hide_specialised_variants(kiln_pack *pack) {
    pack_tables tables = pack->tables;
    pack_variant *variants = allocate(tables.variants_count, sizeof *variants);
    for (uint32_t i = 0; i < tables.variants_count; i++) {
        variants[i] = tables.variants[i];
        variants[i].flags |= variants[i].flags & PACK_GENERAL ? 0 : PACK_REFERENCE;
    }
    tables.variants = variants;
    free(pack->index);
    pack->index = kiln_build_index(&tables);
    if (!pack->index)
        fail("out of memory");
    free(variants);
}

static void add_plan(Plans *plans, kiln_plan *plan) {
    plans->items = reallocate(plans->items, plans->count + 1, sizeof(kiln_plan *));
    plans->items[plans->count++] = plan;
}

static void free_plans(Plans plans) {
    for (size_t i = 0; i < plans.count; i++)
        kiln_plan_free(plans.items[i]);
    free(plans.items);
}

static kiln_status plan_each_variant(const Survey *survey, const kiln_key *key, Plans *plans) {
    const Options *options = survey->options;
    const pack_variant *variants = KILN_RECORDS(key->pack, key->op, variants);
    for (const pack_variant *variant = variants; variant < variants + key->op->variants.count; variant++) {
        bool unwanted = variant->flags & PACK_GENERAL ? options->specialised : options->general;
        kiln_candidate candidate;
        if (unwanted || variant->flags & PACK_REFERENCE ||
            !kiln_serves(key, &survey->device, variant, &candidate, NULL))
            continue;
        kiln_plan *plan;
        KILN_TRY(kiln_plan_variant(survey->pack, key, variant, &plan));
        add_plan(plans, plan);
    }
    if (plans->count)
        return KILN_OK;
    return KILN_FAIL(KILN_ERROR_NOT_FOUND, "no %svariant serves it on this GPU; `kiln explain` says why",
                     options->specialised ? "specialised "
                     : options->general   ? "general "
                                          : "");
}

static kiln_status make_plans(const Survey *survey, const Signature *signature, Plans *plans) {
    if (total_bytes(signature, signature->typical) > gpu_memory_bytes())
        return KILN_FAIL(KILN_ERROR_MEMORY, "its tensors do not fit the GPU's %" PRIu64 " bytes", gpu_memory_bytes());
    if (survey->options->each_variant)
        return plan_each_variant(survey, &signature->key, plans);
    kiln_plan *plan;
    KILN_TRY(kiln_lookup(survey->pack, signature->text, &plan));
    add_plan(plans, plan);
    return KILN_OK;
}

/* ---- The survey ---- */

static void print_heading(const Survey *survey) {
    const Options *options = survey->options;
    int64_t sm = survey->device.facts[PACK_FACT_SM];
    if (!options->json) {
        printf("%s (sm_%" PRId64 "), seed %" PRIu64 "\n", gpu_name(), sm, options->seed);
        return;
    }
    json_t *heading = json_object();
    set_text(heading, "device", gpu_name());
    set_integer(heading, "sm", sm);
    set_integer(heading, "seed", (int64_t)options->seed);
    begin_rows(heading);
}

void begin_survey(Survey *survey, const Options *options, kiln_pack *pack) {
    *survey = (Survey){.options = options, .pack = pack, .keys = &options->keys};
    insist(kiln_current_device(&survey->device));
    if (!options->keys.count)
        make_up_keys(survey);
    if (options->general)
        hide_specialised_variants(pack);
    gpu_start();
    set_watchdog(options->timeout_seconds);
    print_heading(survey);
}

void visit_keys(Survey *survey, Visit *visit, void *context) {
    for (size_t i = 0; i < survey->keys->count; i++) {
        const char *key = survey->keys->items[i];
        set_activity("%s", key);
        Signature signature;
        Plans plans = {0};
        if (read_signature(survey->pack, key, &signature) == KILN_OK &&
            make_plans(survey, &signature, &plans) == KILN_OK)
            visit(survey, &signature, plans, context);
        else
            report_error(survey, key);
        free_plans(plans);
    }
    clear_activity();
}

int end_survey(Survey *survey, const char *succeeded) {
    pool_close();
    gpu_stop();
    if (survey->options->json)
        end_rows();
    else
        printf("%u %s, %u failed\n", survey->passed, succeeded, survey->failed);
    free_words(&survey->made_up_keys);
    return survey->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

json_t *new_row(const Signature *signature, const pack_variant *variant) {
    json_t *row = json_object();
    set_text(row, "key", signature->text);
    set_text(row, "op", kiln_text(signature->key.pack, signature->key.op->name));
    set_variant(row, signature->key.pack, variant);
    return row;
}

void report_error(Survey *survey, const char *key) {
    survey->failed++;
    if (!survey->options->json) {
        printf("FAILED  %s\n    %s\n", key, kiln_last_error());
        return;
    }
    json_t *row = json_object();
    set_text(row, "key", key);
    set_text(row, "failure", kiln_last_error());
    print_row(row);
}
