/* kiln list */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bounds.h"
#include "commands.h"
#include "document.h"
#include "key.h"
#include "targets.h"

typedef struct {
    uint32_t variants, images;
    uint64_t bytes;
    bool has_ptx;
} TargetSummary;

static TargetSummary summarise_target(const pack_tables *tables, uint32_t target) {
    TargetSummary summary = {0};
    bool *counted = allocate(tables->images_count, sizeof *counted);
    for (uint32_t i = 0; i < tables->variants_count; i++) {
        const pack_variant *variant = &tables->variants[i];
        if (variant->target != target)
            continue;
        summary.variants++;
        if (counted[variant->image] || tables->targets[target].suffix == PACK_HOST)
            continue;
        counted[variant->image] = true;
        summary.images++;
        summary.bytes += tables->images[variant->image].bytes;
        summary.has_ptx |= tables->images[variant->image].ptx_driver != 0;
    }
    free(counted);
    return summary;
}

typedef struct {
    char text[2 * PACK_MAX_KEY_BYTES];
} Fields;

static Fields describe_fields(const kiln_pack *pack, const pack_op *op, const pack_variant *variant) {
    Fields description;
    kiln_message message = kiln_message_in(description.text, sizeof description.text);
    const pack_field *fields = KILN_RECORDS(pack, op, fields);
    for (uint32_t i = 0; i < op->fields.count; i++) {
        kiln_say(&message, "%s%s=", i ? " " : "", kiln_text(pack, fields[i].name));
        say_bound(&message, pack, &fields[i], &KILN_RECORDS(pack, variant, bounds)[i]);
    }
    return description;
}

static void print_op(const kiln_pack *pack, const pack_op *op) {
    const pack_variant *variants = KILN_RECORDS(pack, op, variants);
    int width = (int)strlen("variant");
    for (uint32_t i = 0; i < op->variants.count; i++)
        if ((int)strlen(kiln_text(pack, variants[i].name)) > width)
            width = (int)strlen(kiln_text(pack, variants[i].name));

    printf("\n%s\n  %-8s %-11s %9s %6s  %-*s  %s\n", kiln_text(pack, op->name), "target", "kind", "registers", "spills",
           width, "variant", "serves");
    for (const pack_variant *variant = variants; variant < variants + op->variants.count; variant++) {
        Resources resources = resources_of(pack, variant);
        printf("  %-8s %-11s ", kiln_name_target(pack->tables.targets[variant->target]).text, kind_of(variant));
        if (is_for_host(pack, variant))
            printf("%9s %6s", "-", "-");
        else
            printf("%9u %6u", resources.registers, resources.spill_bytes);
        printf("  %-*s  %s\n", width, kiln_text(pack, variant->name), describe_fields(pack, op, variant).text);
    }
}

static void print_pack(const kiln_pack *pack, const char *path) {
    const pack_tables *tables = &pack->tables;
    printf("%s: %u variants, %zu bytes\n", path, tables->variants_count, pack->file_bytes);
    for (uint32_t i = 0; i < tables->targets_count; i++) {
        TargetSummary summary = summarise_target(tables, i);
        printf("  %s: %u variants", kiln_name_target(tables->targets[i]).text, summary.variants);
        if (tables->targets[i].suffix == PACK_HOST)
            puts(", whose code is in the emulator's library beside the pack");
        else
            printf(" in %u fatbins, %" PRIu64 " bytes%s\n", summary.images, summary.bytes,
                   summary.has_ptx ? ", with PTX" : "");
    }
    for (uint32_t i = 0; i < tables->ops_count; i++)
        print_op(pack, &tables->ops[i]);
}

static void document_variant(json_t *row, const kiln_pack *pack, const pack_op *op, const pack_variant *variant) {
    const pack_image *image = &pack->tables.images[variant->image];
    set_text(row, "op", kiln_text(pack, op->name));
    set_variant(row, pack, variant);
    set_boolean(row, "reference", variant->flags & PACK_REFERENCE);
    set_boolean(row, "candidate", variant->flags & PACK_CANDIDATE);
    set_text(row, "serves", describe_fields(pack, op, variant).text);
    set_text(row, "fatbin", is_for_host(pack, variant) ? NULL : kiln_text(pack, image->name));
    set_resource(row, "fatbin_bytes", pack, variant, (uint32_t)image->bytes);
}

static json_t *document_pack(const kiln_pack *pack) {
    const pack_tables *tables = &pack->tables;
    json_t *document = json_object();
    set_integer(document, "bytes", (int64_t)pack->file_bytes);
    json_t *targets = add_array(document, "targets");
    for (uint32_t i = 0; i < tables->targets_count; i++) {
        TargetSummary summary = summarise_target(tables, i);
        json_t *target = append_object(targets);
        set_text(target, "target", kiln_name_target(tables->targets[i]).text);
        set_integer(target, "variants", summary.variants);
        set_integer(target, "fatbins", summary.images);
        set_integer(target, "bytes", (int64_t)summary.bytes);
        set_boolean(target, "ptx", summary.has_ptx);
    }
    json_t *variants = add_array(document, "variants");
    for (const pack_op *op = tables->ops; op < tables->ops + tables->ops_count; op++)
        for (uint32_t i = 0; i < op->variants.count; i++)
            document_variant(append_object(variants), pack, op, &KILN_RECORDS(pack, op, variants)[i]);
    return document;
}

int list_command(const Options *options, kiln_pack *pack) {
    if (options->json)
        print_document(document_pack(pack));
    else
        print_pack(pack, options->pack_path);
    return EXIT_SUCCESS;
}
