/* Choosing the variants that answer a key, and explaining why none does. */
#include <inttypes.h>
#include <string.h>

#include "index.h"
#include "plan.h"

static inline bool is_in(const pack_bound *bound, int64_t value) {
    return value >= bound->min && value <= bound->max &&
           (bound->multiple_of == 1 || bound->min == bound->max || value % bound->multiple_of == 0);
}

static void say_bound(kiln_message *why, const kiln_key *key, uint32_t index, const pack_bound *bound) {
    const pack_field *field = &KILN_RECORDS(key->pack, key->op, fields)[index];
    int64_t value = key->slots[index];
    kiln_say(why, "%s=", kiln_text(key->pack, field->name));
    kiln_say_value(why, key->pack, field, value);
    if (bound->min == bound->max) {
        kiln_say(why, " is not ");
        kiln_say_value(why, key->pack, field, bound->min);
    } else if (value < bound->min) {
        kiln_say(why, " is below %" PRId64, bound->min);
    } else if (value > bound->max) {
        kiln_say(why, " is above %" PRId64, bound->max);
    } else {
        kiln_say(why, " is not a multiple of %" PRId64, bound->multiple_of);
    }
}

static bool is_in_bounds(const kiln_key *key, const pack_variant *variant, kiln_message *why) {
    const pack_bound *bounds = KILN_RECORDS(key->pack, variant, bounds);
    for (uint32_t i = 0; i < variant->bounds.count; i++) {
        if (is_in(&bounds[i], key->slots[i]))
            continue;
        if (why)
            say_bound(why, key, i, &bounds[i]);
        return false;
    }
    return true;
}

static bool size_workspace(const kiln_pack *pack, const pack_variant *variant, kiln_candidate *candidate,
                           kiln_message *why) {
    const pack_buffer *buffers = KILN_RECORDS(pack, variant, buffers);
    candidate->workspace_bytes = 0;
    for (uint32_t i = 0; i < variant->buffers.count; i++) {
        int64_t bytes = candidate->slots[buffers[i].bytes];
        if (bytes < 0 || bytes > INT64_MAX / (2 * PACK_MAX_BUFFERS))
            return KILN_NO(why, "the size of its workspace %s is invalid", kiln_text(pack, buffers[i].name));
        candidate->workspace_bytes += kiln_round_buffer(bytes);
    }
    return true;
}

bool kiln_serves(const kiln_key *key, const kiln_device *device, const pack_variant *variant, kiln_candidate *candidate,
                 kiln_message *why) {
    const kiln_pack *pack = key->pack;
    const pack_program *program = &variant->program;
    pack_slot known = kiln_first_launch_slot(program);
    candidate->variant = NULL;
    if (!is_in_bounds(key, variant, why) || !kiln_can_run(&pack->tables.images[variant->image], device, why))
        return false;

    memcpy(candidate->slots, key->slots, PACK_FIRST_CONSTANT * sizeof *key->slots);
    memcpy(candidate->slots + PACK_FIRST_FACT, device->facts, sizeof device->facts);
    kiln_load_constants(&pack->tables, program, candidate->slots);
    kiln_run_steps(&pack->tables, program, kiln_first_step_slot(program), known, NULL, candidate->slots);
    const pack_requirement *unmet = kiln_first_unmet(pack, variant->requirements, 0, known, candidate->slots);
    if (unmet) {
        kiln_say_requirement(why, key, unmet);
        return false;
    }
    if (!size_workspace(pack, variant, candidate, why) ||
        !kiln_fits(pack, device, variant, candidate->slots, known, why))
        return false;
    candidate->variant = variant;
    return true;
}

/* ---- Ops that declare an invariant ---- */

static bool declares_invariant(const kiln_pack *pack, const pack_op *op) {
    for (uint32_t i = 0; i < op->properties.count; i++)
        if (KILN_RECORDS(pack, op, properties)[i].kind == PACK_INVARIANT)
            return true;
    return false;
}

/* The SM of the only targets that may answer, or 0 if any may. Each SM's code may add in an order of its own, so this
 * must depend on the op and the device alone, and never on the key's values. */
static uint32_t only_sm(const kiln_pack *pack, const pack_op *op, const kiln_device *device) {
    const pack_variant *variants = KILN_RECORDS(pack, op, variants);
    if (!declares_invariant(pack, op))
        return 0;
    for (uint32_t target = PACK_NONE; (target = kiln_next_target(pack, device, target)) != PACK_NONE;)
        for (const pack_variant *variant = variants; variant < variants + op->variants.count; variant++)
            if (variant->target == target && !(variant->flags & PACK_UNLISTED) &&
                kiln_can_run(&pack->tables.images[variant->image], device, NULL))
                return pack->tables.targets[target].sm;
    return 0;
}

bool kiln_may_use_target(const kiln_pack *pack, const pack_op *op, const kiln_device *device, uint32_t target) {
    uint32_t sm = only_sm(pack, op, device);
    return !sm || pack->tables.targets[target].sm == sm;
}

KILN_COLD bool kiln_may_answer(const kiln_key *key, const kiln_device *device, const pack_variant *variant,
                               kiln_message *why) {
    if (!kiln_may_use_target(key->pack, key->op, device, variant->target))
        return KILN_NO(why, "%s promises invariant bits, so this device uses only its variants for sm_%u",
                       kiln_text(key->pack, key->op->name), only_sm(key->pack, key->op, device));
    return true;
}

/* ---- When nothing answers ---- */

/* Each field that the variant does not serve counts: a dimension least, then a choice, and its target most. The
 * pack's order breaks ties. */
static KILN_COLD uint64_t distance(const kiln_key *key, const kiln_device *device, const pack_variant *variant) {
    enum { DIMENSION = 1, CHOICE = 2 * PACK_MAX_FIELDS, TARGET = 2 * PACK_MAX_FIELDS * CHOICE };
    const pack_field *fields = KILN_RECORDS(key->pack, key->op, fields);
    const pack_bound *bounds = KILN_RECORDS(key->pack, variant, bounds);
    uint64_t total = kiln_can_run(&key->pack->tables.images[variant->image], device, NULL) ? 0 : TARGET;
    for (uint32_t i = 0; i < variant->bounds.count; i++)
        total += is_in(&bounds[i], key->slots[i]) ? 0 : fields[i].choices.count ? CHOICE : DIMENSION;
    return total << 32 | (uint64_t)(variant - key->pack->tables.variants);
}

KILN_COLD const pack_variant *kiln_next_nearest(const kiln_key *key, const kiln_device *device,
                                                const pack_variant *previous) {
    const pack_variant *variant = KILN_RECORDS(key->pack, key->op, variants), *nearest = NULL;
    uint64_t floor = previous ? distance(key, device, previous) + 1 : 0, least = UINT64_MAX;
    for (uint32_t i = 0; i < key->op->variants.count; i++, variant++) {
        uint64_t found = distance(key, device, variant);
        if (!(variant->flags & PACK_UNLISTED) && found >= floor && found < least) {
            nearest = variant;
            least = found;
        }
    }
    return nearest;
}

static void say_nearest(kiln_message *error, const kiln_key *key, const kiln_device *device) {
    const pack_variant *variant = NULL;
    for (int shown = 0; shown < 3 && (variant = kiln_next_nearest(key, device, variant)); shown++) {
        kiln_say(error, "%s\n  %s (%s): ", shown ? "" : ". The nearest:", kiln_text(key->pack, variant->name),
                 kiln_name_target(key->pack->tables.targets[variant->target]).text);
        kiln_candidate unused;
        if (kiln_serves(key, device, variant, &unused, error))
            kiln_may_answer(key, device, variant, error);
    }
}

static KILN_COLD kiln_status refuse(const kiln_key *key, const kiln_device *device) {
    const pack_tables *tables = &key->pack->tables;
    kiln_message *error = kiln_new_key_error(key);
    kiln_say(error, "no variant serves this key on an sm_%" PRId64 " device; the pack's targets are",
             device->facts[PACK_FACT_SM]);
    for (uint32_t i = 0; i < tables->targets_count; i++)
        kiln_say(error, "%s %s", i ? "," : "", kiln_name_target(tables->targets[i]).text);
    say_nearest(error, key, device);
    return KILN_ERROR_NOT_FOUND;
}

/* ---- Choosing ---- */

static bool depends_on_arguments(const kiln_pack *pack, const pack_variant *variant) {
    for (uint32_t i = 0; i < variant->requirements.count; i++)
        if (KILN_RECORDS(pack, variant, requirements)[i].condition >= kiln_first_launch_slot(&variant->program))
            return true;
    return false;
}

/* True once the plan has a variant that takes any arguments. */
static bool search_target(kiln_plan *plan, const kiln_device *device, uint32_t target) {
    kiln_search search;
    kiln_start_search(&search, &plan->key, target);
    for (const pack_variant *variant; (variant = kiln_next_variant(&search));) {
        bool is_choosy = depends_on_arguments(plan->key.pack, variant);
        if (plan->primary.variant && is_choosy)
            continue;
        kiln_candidate *candidate = plan->primary.variant ? &plan->fallback : &plan->primary;
        if (kiln_serves(&plan->key, device, variant, candidate, NULL) && !is_choosy)
            return true;
    }
    return false;
}

static void search_later_targets(kiln_plan *plan, const kiln_device *device, uint32_t target) {
    const kiln_pack *pack = plan->key.pack;
    while ((target = kiln_next_target(pack, device, target)) != PACK_NONE)
        if (kiln_may_use_target(pack, plan->key.op, device, target) && search_target(plan, device, target))
            return;
}

kiln_status kiln_select(kiln_plan *plan, const kiln_device *device) {
    plan->primary.variant = plan->fallback.variant = NULL;
    plan->context = NULL;
    plan->is_allocated = false;
    /* Whatever serves from the best target may answer, so most lookups never ask whether the op has an invariant. */
    uint32_t best = kiln_next_target(plan->key.pack, device, PACK_NONE);
    if (best != PACK_NONE && !search_target(plan, device, best))
        search_later_targets(plan, device, best);
    return plan->primary.variant ? KILN_OK : refuse(&plan->key, device);
}
