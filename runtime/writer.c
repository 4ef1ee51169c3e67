#include "writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "container.h"
#include "message.h"
#include "pack.h"

/* Fills in the directory, and returns the size of the file. */
static uint64_t lay_out(const pack_tables *tables, container_section *sections) {
    uint64_t end = sizeof(container_header) + CONTAINER_TABLE_COUNT * sizeof *sections;
    for (int i = 0; i < CONTAINER_TABLE_COUNT; i++) {
        const container_table *table = &kiln_container_tables[i];
        memcpy(sections[i].tag, table->tag, sizeof sections[i].tag);
        sections[i].flags = CONTAINER_MUST_UNDERSTAND;
        sections[i].offset = (end + CONTAINER_ALIGNMENT - 1) / CONTAINER_ALIGNMENT * CONTAINER_ALIGNMENT;
        sections[i].bytes = (uint64_t)kiln_table_count(tables, table) * table->record_bytes;
        end = sections[i].offset + sections[i].bytes;
    }
    return end;
}

static void copy_tables(const pack_tables *tables, const container_section *sections, char *file) {
    for (int i = 0; i < CONTAINER_TABLE_COUNT; i++)
        if (sections[i].bytes)
            memcpy(file + sections[i].offset, kiln_table_records(tables, &kiln_container_tables[i]), sections[i].bytes);
    pack_image *images = (pack_image *)(file + sections[CONTAINER_TABLE_images].offset);
    const char *code = file + sections[CONTAINER_TABLE_code].offset;
    for (uint32_t i = 0; i < tables->images_count; i++)
        images[i].checksum = kiln_checksum(code + images[i].offset, images[i].bytes);
}

kiln_status pack_write(const pack_tables *tables, void **bytes, size_t *count) {
    container_section sections[CONTAINER_TABLE_COUNT];
    container_header header = {.version = PACK_VERSION, .section_count = CONTAINER_TABLE_COUNT};
    memcpy(header.magic, CONTAINER_MAGIC, sizeof header.magic);
    header.file_bytes = lay_out(tables, sections);
    header.index_bytes = sections[CONTAINER_TABLE_code].offset;
    if (header.file_bytes > PACK_MAX_BYTES)
        return KILN_FAIL(KILN_ERROR_PACK, "the pack would be %" PRIu64 " bytes; the limit is 2 GiB", header.file_bytes);
    KILN_TRY(kiln_validate(tables));

    char *file = calloc(1, header.file_bytes);
    if (!file)
        return KILN_FAIL(KILN_ERROR_MEMORY, "no memory for a pack of %" PRIu64 " bytes", header.file_bytes);
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, sections, sizeof sections);
    copy_tables(tables, sections, file);
    ((container_header *)file)->checksum = kiln_index_checksum((container_header *)file);
    *bytes = file;
    *count = header.file_bytes;
    return KILN_OK;
}
