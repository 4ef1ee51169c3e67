/* Prints what the front end found, one record a line. */
#include <inttypes.h>
#include <stdio.h>

#include "fixture.h"

static const char *show(const Op *op, const Expression *e) {
    static const char *const opcodes[] = {"+",         "-",  "*",  "/", "%",  "ceil_div", "least",
                                          "greatest",  "<<", ">>", "&", "|",  "^",        "bit_ceil",
                                          "bit_floor", "==", "!=", "<", "<=", "&&",       "||"};
    if (e->kind == EXPRESSION_CONSTANT)
        return e->value == PACK_INVALID ? "invalid" : format("%" PRId64, e->value);
    if (e->kind != EXPRESSION_STEP)
        return e->kind == EXPRESSION_FIELD ? op->fields.items[e->value].name : format("fact%" PRId64, e->value);
    const Expression *a = e->operands[0], *b = e->operands[1];
    if (!a)
        return b ? format("aligned(%s, %s)", op->arguments.items[e->value].name, show(op, b))
                 : format("given(%s)", op->arguments.items[e->value].name);
    if (e->opcode == PACK_SELECT)
        return format("(%s ? %s : %s)", show(op, a), show(op, b), show(op, e->operands[2]));
    return b ? format("(%s %s %s)", show(op, a), opcodes[e->opcode], show(op, b))
             : format("%s(%s)", opcodes[e->opcode], show(op, a));
}

static const char *show_all(const Op *op, const Expression *const *expressions, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        append(&text, "%s%s", i ? ", " : "", show(op, expressions[i]));
    return format("[%s]", count ? text.data : "");
}

static void describe_requirements(const Op *op, Requirements requirements) {
    for (size_t i = 0; i < requirements.count; i++)
        printf("require %s: %s\n", show(op, requirements.items[i].condition), requirements.items[i].message);
}

void describe_op(const Op *op) {
    static const char *const roles[] = {"In", "Out", "InOut", "Scalar"};
    static const char *const kinds[] = {"may_alias", "domain", "test_range",  "tolerance",
                                        "invariant", "rank",   "test_member", "row_stride"};
    for (size_t i = 0; i < op->fields.count; i++) {
        const Field *field = &op->fields.items[i];
        printf("field %s", field->name);
        for (size_t j = 0; j < field->choices.count; j++)
            printf(" %s:%d", field->choices.items[j].name, field->choices.items[j].value);
        printf(" default=%s sample=%" PRId64 "\n", field->default_value ? show(op, field->default_value) : "none",
               field->sample);
    }
    for (size_t i = 0; i < op->arguments.count; i++) {
        const Argument *argument = &op->arguments.items[i];
        printf("%s %s %s %s flags=%u default=%g\n", roles[argument->role], argument->name, show(op, argument->type),
               show_all(op, argument->extents.items, argument->extents.count), argument->flags,
               argument->default_value);
    }
    for (size_t i = 0; i < op->properties.count; i++) {
        Property property = op->properties.items[i];
        printf("%s %s %u %g..%g if %s\n", kinds[property.kind], op->arguments.items[property.argument].name,
               property.other, property.low, property.high, show(op, property.condition));
        if (property.kind == PACK_TEST_MEMBER)
            printf("member %s\n", show_all(op, property.member, PACK_MEMBER_SLOTS));
        if (property.kind == PACK_ROW_STRIDE)
            printf("stride %s\n", show(op, property.stride));
    }
    describe_requirements(op, op->requirements);
    printf("flops %s\ntemplates:", show(op, op->flops));
    for (size_t i = 0; i < op->templates.count; i++) {
        const Template *template = op->templates.items[i];
        printf(" %s:%d%s", template->name, template->priority, template->architecture_specific ? "a" : "");
    }
    printf("%s\n", op->reference ? " and a reference" : "");
}

static void describe_parameter(const Op *op, Parameter parameter) {
    static const char *const sources[] = {"argument", "exact", "buffer", "signed", "unsigned", "map"};
    printf(" {%u", parameter.bytes);
    for (size_t i = 0; i < parameter.bindings.count; i++) {
        Binding binding = parameter.bindings.items[i];
        printf("; %u+%u %s %s", binding.offset, binding.bytes, sources[binding.source],
               binding.value ? show(op, binding.value) : format("%u", binding.index));
    }
    printf("}");
}

static void describe_launch(const Op *op, const Launch *launch) {
    printf("launch %s if %s grid %s block %s cluster %s shared %s flags %u\nparameters", launch->name,
           show(op, launch->condition), show_all(op, launch->grid, 3), show_all(op, launch->block, 3),
           show_all(op, launch->cluster, 3), show(op, launch->dynamic_shared), launch->flags);
    for (size_t i = 0; i < launch->parameters.count; i++)
        describe_parameter(op, launch->parameters.items[i]);
    printf("\n");
}

void describe_variant(const Variant *variant) {
    const Op *op = variant->template->op;
    if (variant->refusal) {
        printf("%s refused: %s\n", variant->name, variant->refusal);
        return;
    }
    printf("%s serves", variant->name);
    for (size_t i = 0; i < variant->knobs.count; i++)
        printf(" %s=%d", variant->knobs.items[i].name, variant->knobs.items[i].value);
    printf("\n");
    const Recipe *recipe = &variant->recipe;
    describe_requirements(op, recipe->requirements);
    for (size_t i = 0; i < recipe->buffers.count; i++)
        printf("buffer %s %s\n", recipe->buffers.items[i].name, show(op, recipe->buffers.items[i].bytes));
    for (size_t i = 0; i < recipe->tensor_maps.count; i++) {
        const TensorMap *map = &recipe->tensor_maps.items[i];
        printf("map %s of %s %u type %u %s %s %s swizzle %u\n", map->name,
               map->source == PACK_FROM_BUFFER ? "buffer" : "argument", map->index, map->type,
               show_all(op, map->extents, map->rank), show_all(op, map->strides, map->rank),
               show_all(op, map->box, map->has_raster ? 2 : map->rank), map->swizzle);
        if (map->has_raster)
            printf("raster %s %s %s\n", show_all(op, map->lower, PACK_RASTER_AXES),
                   show_all(op, map->upper, PACK_RASTER_AXES), show_all(op, map->steps, PACK_RASTER_AXES));
    }
    for (size_t i = 0; i < recipe->launches.count; i++)
        describe_launch(op, &recipe->launches.items[i]);
}
