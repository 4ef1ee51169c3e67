#include "builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "container.h"
#include "evaluate.h"
#include "targets.h"
#include "writer.h"

enum { CONSTANTS_IN_PROGRAM = 16 }; /* set aside at the start, as the steps' slots come after them */

pack_tables built;
static pack_program *program;
static pack_range *requirements;
static uint32_t constants_used;

static void insist(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "cannot build the pack: %s\n", message);
        abort();
    }
}

/* Adds one record, and extends the owner's range over it. A table's capacity is a power of two. */
static void *append(int index, pack_range *range, const void *record) {
    const container_table *table = &kiln_container_tables[index];
    uint32_t count = kiln_table_count(&built, table);
    char *records = (char *)kiln_table_records(&built, table);
    if ((count & (count - 1)) == 0)
        records = reallocarray(records, count ? 2 * count : 1, table->record_bytes);
    insist(records, "no memory");
    kiln_set_table(&built, table, records, count + 1);
    if (range && range->count++ == 0)
        range->first = count;
    return memcpy(records + (size_t)count * table->record_bytes, record, table->record_bytes);
}

#define ADD(table, range, ...) append(CONTAINER_TABLE_##table, range, &(__VA_ARGS__))
#define LAST(table, Record) ((Record *)&built.table[built.table##_count - 1])

static pack_text add_text(const char *text) {
    pack_text offset = built.texts_count;
    do
        ADD(texts, NULL, *text);
    while (*text++);
    return offset;
}

void begin_pack(void) {
    for (int i = 0; i < CONTAINER_TABLE_COUNT; i++)
        free((void *)kiln_table_records(&built, &kiln_container_tables[i]));
    built = (pack_tables){0};
    add_text("");
}

void *write_pack(size_t *bytes) {
    void *file;
    insist(pack_write(&built, &file, bytes) == KILN_OK, kiln_last_error());
    return file;
}

kiln_pack *open_pack(void) {
    size_t bytes;
    void *file = write_pack(&bytes);
    kiln_pack *pack;
    insist(kiln_open_memory(file, bytes, &pack) == KILN_OK, kiln_last_error());
    free(file);
    return pack;
}

/* ---- Programs ---- */

static void begin_program(pack_program *owner_program, pack_range *owner_requirements) {
    program = owner_program;
    requirements = owner_requirements;
    constants_used = 0;
    for (int i = 0; i < CONSTANTS_IN_PROGRAM; i++)
        ADD(constants, &program->constants, (int64_t){0});
}

pack_slot number(int64_t value) {
    int64_t *constants = (int64_t *)built.constants + program->constants.first;
    uint32_t i = 0;
    while (i < constants_used && constants[i] != value)
        i++;
    insist(i < CONSTANTS_IN_PROGRAM, "too many constants");
    constants_used += i == constants_used;
    constants[i] = value;
    return PACK_FIRST_CONSTANT + i;
}

static pack_slot add_step(enum pack_opcode opcode, pack_slot a, pack_slot b, pack_slot c) {
    program->lookup_steps += program->lookup_steps == program->steps.count && opcode < PACK_GIVEN;
    ADD(steps, &program->steps, (pack_step){opcode, (uint16_t)a, (uint16_t)b, (uint16_t)c});
    return kiln_slot_count(program) - 1;
}

pack_slot step(enum pack_opcode opcode, pack_slot a, pack_slot b) { return add_step(opcode, a, b, 0); }

pack_slot choose(pack_slot condition, pack_slot if_true, pack_slot if_false) {
    return add_step(PACK_SELECT, condition, if_true, if_false);
}

void add_requirement(pack_slot condition, const char *message) {
    ADD(requirements, requirements, (pack_requirement){condition, add_text(message)});
}

/* ---- Ops ---- */

pack_op *add_op(const char *name) {
    pack_op *op = ADD(ops, NULL, (pack_op){.name = add_text(name)});
    begin_program(&op->program, &op->requirements);
    op->flops = number(0);
    return op;
}

void add_field(const char *name, pack_slot default_value) {
    ADD(fields, &LAST(ops, pack_op)->fields, (pack_field){.name = add_text(name), .default_value = default_value});
}

void add_choice(const char *name, int32_t value) {
    ADD(choices, &LAST(fields, pack_field)->choices, (pack_choice){add_text(name), value});
}

pack_argument *add_argument(const char *name, enum pack_role role, uint32_t flags, pack_slot type) {
    return ADD(arguments, &LAST(ops, pack_op)->arguments,
               (pack_argument){.name = add_text(name), .role = role, .flags = flags, .type = type});
}

void add_extent(pack_slot extent) { ADD(slots, &LAST(arguments, pack_argument)->extents, extent); }

void add_property(pack_property property) { ADD(properties, &LAST(ops, pack_op)->properties, property); }

/* ---- Variants ---- */

static uint32_t target_index(pack_target target) {
    for (uint32_t i = 0; i < built.targets_count; i++)
        if (built.targets[i].sm == target.sm && built.targets[i].suffix == target.suffix)
            return i;
    ADD(targets, NULL, target);
    return built.targets_count - 1;
}

pack_variant *add_variant(const char *name, const char *target) {
    pack_image image = {.offset = built.code_count, .bytes = PACK_IMAGE_ALIGNMENT, .name = add_text(name)};
    insist(kiln_parse_target(target, &image.architecture), target);
    for (int i = 0; i < PACK_IMAGE_ALIGNMENT; i++)
        ADD(code, NULL, (uint8_t){(uint8_t)built.code_count});
    ADD(images, NULL, image);

    pack_op *op = LAST(ops, pack_op);
    pack_variant *variant = ADD(variants, &op->variants, (pack_variant){.name = image.name});
    variant->target = target_index(image.architecture);
    variant->image = built.images_count - 1;
    for (uint32_t i = 0; i < op->fields.count; i++)
        ADD(bounds, &variant->bounds, (pack_bound){0, INT64_MAX, 1, 64});
    begin_program(&variant->program, &variant->requirements);
    return variant;
}

pack_image *image_of(const pack_variant *variant) { return (pack_image *)&built.images[variant->image]; }

void set_bound(uint32_t field, int64_t min, int64_t max, int64_t multiple_of) {
    pack_bound *bounds = (pack_bound *)built.bounds + LAST(variants, pack_variant)->bounds.first;
    bounds[field] = (pack_bound){min, max, multiple_of, min};
}

void fix_field(uint32_t field, int64_t value) { set_bound(field, value, value, value ? value : 1); }

void add_buffer(const char *name, pack_slot bytes) {
    ADD(buffers, &LAST(variants, pack_variant)->buffers, (pack_buffer){add_text(name), bytes});
}

void add_tensor_map(pack_tensor_map map) {
    map.name = add_text("tiles");
    ADD(tensor_maps, &LAST(variants, pack_variant)->tensor_maps, map);
}

pack_tensor_map im2col_map(void) {
    return (pack_tensor_map){.type = KILN_F32,
                             .rank = 4,
                             .extents = {number(32), number(8), number(4), number(2)},
                             .strides = {number(1), number(32), number(256), number(1024)},
                             .box = {number(16), number(512)},
                             .has_raster = 1,
                             .lower = {number(-1), number(-2)},
                             .upper = {number(3), number(-4)},
                             .steps = {number(2), number(3)}};
}

pack_launch *add_launch(const char *symbol, pack_slot blocks, pack_slot threads) {
    pack_slot one = number(1);
    pack_text name = add_text(symbol);
    return ADD(launches, &LAST(variants, pack_variant)->launches,
               (pack_launch){.name = name,
                             .symbol = name,
                             .condition = one,
                             .grid = {blocks, one, one},
                             .block = {threads, one, one},
                             .cluster = {one, one, one},
                             .dynamic_shared = number(0)});
}

void add_struct_parameter(uint32_t bytes) {
    ADD(parameters, &LAST(launches, pack_launch)->parameters, (pack_parameter){.bytes = bytes});
}

void add_member(enum pack_source source, uint32_t index, uint32_t offset, uint32_t bytes) {
    ADD(bindings, &LAST(parameters, pack_parameter)->bindings, (pack_binding){source, index, offset, bytes});
}

void add_parameter(enum pack_source source, uint32_t index, uint32_t bytes) {
    add_struct_parameter(bytes);
    add_member(source, index, 0, bytes);
}
