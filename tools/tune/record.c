#include "record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bounds.h"
#include "element.h"
#include "random.h"
#include "targets.h"

/* ---- The shape ---- */

/* A dimension's default that is computed may depend on an open one, and then the field would be open too. */
static bool has_its_default(const Contest *contest, const kiln_key *key, uint32_t index) {
    const pack_field *field = &KILN_RECORDS(key->pack, key->op, fields)[index];
    const pack_bound *bounds = KILN_RECORDS(key->pack, contest->shape->example, bounds);
    if (!kiln_has_default_value(key, index) || bounds[index].min != bounds[index].max)
        return false;
    pack_slot slot = field->default_value;
    bool is_constant = slot >= PACK_FIRST_CONSTANT && slot < kiln_first_step_slot(&key->op->program);
    for (uint32_t i = 0; i < index && !is_constant && !field->choices.count; i++)
        if (bounds[i].min != bounds[i].max)
            return false;
    return true;
}

static kiln_key first_key(const Contest *contest) {
    kiln_key key;
    insist(kiln_parse_key(contest->setting->pack, contest->shape->keys.items[0], &key));
    return key;
}

ShapeName name_shape(const Contest *contest) {
    kiln_key key = first_key(contest);
    ShapeName name;
    kiln_message message = kiln_message_in(name.text, sizeof name.text);
    kiln_say(&message, "%s", kiln_text(key.pack, key.op->name));
    for (uint32_t i = 0; i < key.op->fields.count; i++) {
        if (has_its_default(contest, &key, i))
            continue;
        const pack_field *field = &KILN_RECORDS(key.pack, key.op, fields)[i];
        kiln_say(&message, " %s=", kiln_text(key.pack, field->name));
        say_bound(&message, key.pack, field, &KILN_RECORDS(key.pack, contest->shape->example, bounds)[i]);
    }
    return name;
}

#define SPACES " \t\n"

static bool can_be_left_out(const Contest *contest, const kiln_key *key, uint32_t index) {
    const pack_field *field = &KILN_RECORDS(key->pack, key->op, fields)[index];
    if (field->default_value != PACK_NONE)
        return has_its_default(contest, key, index);
    return spells_bound("any", 3, key->pack, field, &KILN_RECORDS(key->pack, contest->shape->example, bounds)[index]);
}

static bool names_shape(const char *text, const Contest *contest) {
    const kiln_pack *pack = contest->setting->pack;
    const pack_op *op = contest->shape->op;
    size_t length = strcspn(text += strspn(text, SPACES), SPACES);
    if (!kiln_spells(text, length, kiln_text(pack, op->name)))
        return false;
    bool is_named[PACK_MAX_FIELDS] = {0};
    for (text += length; *(text += strspn(text, SPACES)); text += length) {
        length = strcspn(text, SPACES);
        size_t equals = strcspn(text, "=");
        uint32_t i = equals < length ? kiln_find_field(pack, op, text, equals) : PACK_NONE;
        if (i == PACK_NONE ||
            !spells_bound(text + equals + 1, length - equals - 1, pack, &KILN_RECORDS(pack, op, fields)[i],
                          &KILN_RECORDS(pack, contest->shape->example, bounds)[i]))
            return false;
        is_named[i] = true;
    }
    kiln_key key = first_key(contest);
    for (uint32_t i = 0; i < op->fields.count; i++)
        if (!is_named[i] && !can_be_left_out(contest, &key, i))
            return false;
    return true;
}

static pack_target target_of(const Contest *contest) {
    return contest->setting->pack->tables.targets[contest->shape->example->target];
}

/* In any spelling that kilnc reads, which refuses a file with two records for one shape and target. */
static bool is_record_of(const json_t *record, const Contest *contest) {
    pack_target target;
    return kiln_parse_target(text_at(record, "target"), &target) && target.sm == target_of(contest).sm &&
           target.suffix == target_of(contest).suffix && names_shape(text_at(record, "shape"), contest);
}

/* ---- What has been tried ---- */

static uint64_t hash_text(uint64_t hash, const char *text) {
    do
        hash = random_bits(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

/* In any order. */
static uint64_t hash_words(uint64_t hash, const Words *words, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += hash_text(hash, words->items[i]);
    return random_bits(hash, sum);
}

static uint64_t hash_variant(const kiln_pack *pack, const pack_variant *variant) {
    uint64_t hash = hash_text(variant->source_hash, kiln_text(pack, variant->template_name));
    for (uint32_t i = 0; i < variant->knobs.count; i++)
        hash = random_bits(hash, (uint32_t)KILN_RECORDS(pack, variant, knobs)[i].value);
    return hash;
}

/* Of the GPU, the calls, the untuned choice, and the first candidates in any order: a tuned pack has another. */
static uint32_t hash_contest(const Contest *contest, size_t tried) {
    const Options *options = contest->setting->options;
    uint64_t hash = hash_text(options->serial, contest->setting->device_name);
    hash = hash_words(hash, &contest->shape->keys, contest->shape->timed);
    hash = hash_words(hash, &options->with, options->with.count);
    hash = hash_words(hash, &options->without, options->without.count);
    hash = hash_words(hash, &options->assignments, options->assignments.count);
    hash = random_bits(hash, hash_variant(contest->setting->pack, contest->contestants[0].variant));
    for (size_t i = 1; i <= tried; i++)
        hash += hash_variant(contest->setting->pack, contest->contestants[i].variant);
    return (uint32_t)(hash >> 32);
}

static double number_at(const json_t *object, const char *name) {
    return text_at(object, name) ? strtod(text_at(object, name), NULL) : 0;
}

static bool names_variant(const json_t *record, const kiln_pack *pack, const pack_variant *variant) {
    const pack_knob *knobs = KILN_RECORDS(pack, variant, knobs);
    for (uint32_t i = 0; i < variant->knobs.count; i++)
        if (number_at(json_object_get(record, "knobs"), kiln_text(pack, knobs[i].name)) != knobs[i].value)
            return false;
    return strcmp(text_at(record, "template"), kiln_text(pack, variant->template_name)) == 0;
}

static void resume_from(Contest *contest, const json_t *record) {
    for (size_t i = 1; i < contest->count && text_at(record, "template"); i++)
        if (names_variant(record, contest->setting->pack, contest->contestants[i].variant))
            contest->holder = &contest->contestants[i];
    double tried = number_at(record, "tried");
    const char *among = text_at(record, "among");
    if (!among || !(tried >= 0 && tried <= (double)candidate_count(contest)) ||
        strtoull(among, NULL, 16) != hash_contest(contest, (size_t)tried))
        return;
    contest->tried = (size_t)tried;
    bool was_untuned_sound = text_at(record, "untuned_us") != NULL; /* if not, each run must say so */
    if (contest->tried < candidate_count(contest) || !was_untuned_sound)
        return;
    contest->winner = contest->holder ? contest->holder : contest->contestants;
    contest->contestants[0].microseconds = number_at(record, "untuned_us");
    contest->winner->microseconds = number_at(record, "us");
}

void resume(Contest *contest, const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (is_record_of(json_array_get(records, i), contest))
            resume_from(contest, json_array_get(records, i));
}

void forget_progress(const Contest *contest, json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (is_record_of(json_array_get(records, i), contest)) {
            json_object_del(json_array_get(records, i), "tried");
            json_object_del(json_array_get(records, i), "among");
        }
}

/* ---- A new record ---- */

#define SET(object, name, ...) json_object_set_new(object, name, json_sprintf(__VA_ARGS__))

static void set_choice(json_t *record, const kiln_pack *pack, const pack_variant *variant) {
    set_text(record, "template", kiln_text(pack, variant->template_name));
    const pack_knob *knobs = KILN_RECORDS(pack, variant, knobs);
    json_t *values = variant->knobs.count ? add_object(record, "knobs") : NULL;
    for (uint32_t i = 0; i < variant->knobs.count; i++)
        SET(values, kiln_text(pack, knobs[i].name), "%" PRId32, knobs[i].value);
    SET(record, "source", "%016" PRIx64, variant->source_hash);
}

static json_t *make_record(const Contest *contest) {
    const Contestant *untuned = contest->contestants;
    json_t *record = json_object();
    set_text(record, "shape", name_shape(contest).text);
    set_text(record, "target", kiln_name_target(target_of(contest)).text);
    if (contest->winner != untuned)
        set_choice(record, contest->setting->pack, contest->winner->variant);
    SET(record, "us", "%.2f", contest->winner->microseconds);
    if (!untuned->fault)
        SET(record, "untuned_us", "%.2f", untuned->microseconds);
    set_text(record, "gpu", contest->setting->device_name);
    SET(record, "tried", "%zu", contest->tried);
    SET(record, "among", "%08" PRIx32, hash_contest(contest, contest->tried));
    return record;
}

void record_result(const Contest *contest, json_t *records) {
    if (!contest->winner && !(contest->holder && contest->holder->fault))
        return;
    for (size_t i = json_array_size(records); i-- > 0;)
        if (is_record_of(json_array_get(records, i), contest))
            json_array_remove(records, i);
    if (contest->winner)
        json_array_append_new(records, make_record(contest));
}
