/* Opening files: whole, damaged, crafted and from the future. */
#include <stdio.h>
#include <unistd.h>

#include "container.h"
#include "fixture.h"
#include "writer.h"

static unsigned char *file;
static size_t file_bytes;

static container_header *header(void) { return (container_header *)file; }
static container_section *section(int table) { return (container_section *)(header() + 1) + table; }

static void write_full_pack(void) {
    build_full_pack();
    free(file);
    file = write_pack(&file_bytes);
}

static kiln_status try_open(size_t bytes) {
    kiln_pack *pack;
    kiln_status status = kiln_open_memory(file, bytes, &pack);
    assert_int_equal(pack != NULL, status == KILN_OK);
    kiln_close(pack);
    return status;
}

static void repair_checksum(void) {
    if (header()->index_bytes >= sizeof *header() && header()->index_bytes <= file_bytes)
        header()->checksum = kiln_index_checksum(header());
}

static kiln_status try_repaired(void) {
    repair_checksum();
    return try_open(file_bytes);
}

static kiln_status try_preload(void) {
    kiln_pack *pack;
    assert_ok(kiln_open_memory(file, file_bytes, &pack));
    kiln_status status = kiln_preload(pack);
    kiln_close(pack);
    return status;
}

static void every_truncation_and_flipped_bit_is_refused(void **state) {
    (void)state;
    write_full_pack();
    assert_ok(try_preload());
    size_t code = section(CONTAINER_TABLE_code)->offset;
    for (size_t i = 0; i < file_bytes; i++) {
        assert_int_equal(try_open(i), KILN_ERROR_PACK);
        for (int bit = 0; bit < 8; bit++) {
            file[i] ^= 1 << bit;
            assert_int_equal(i < code ? try_open(file_bytes) : try_preload(), KILN_ERROR_PACK);
            file[i] ^= 1 << bit;
        }
    }
    file = realloc(file, file_bytes + 1);
    assert_non_null(file);
    file[file_bytes] = 0;
    assert_fails(try_open(file_bytes + 1), KILN_ERROR_PACK, "its header says");
}

/* Returns the number of launches that went through. The sanitizers judge the rest. */
static int use_thoroughly(kiln_pack *pack) {
    static const char *const keys[] = {"shade m=8 n=64", "shade m=0 n=3 dtype=f64 mode=fancy"};
    int launches = 0;
    for (int i = 0; i < 2; i++) {
        kiln_plan *plan;
        if (kiln_lookup(pack, keys[i], &plan) != KILN_OK)
            continue;
        kiln_plan_info info;
        assert_ok(kiln_describe_plan(plan, &info));
        for (int argument = 0; argument < info.argument_count; argument++)
            assert_ok(kiln_describe_plan_argument(plan, argument, &(kiln_argument_info){0}));
        for (uint64_t x = 0x1000; x <= 0x1008; x += 8)
            launches += !LAUNCH(plan, kiln_buffer("x", AT(x)), kiln_buffer("y", AT(x)), kiln_scalar("rounds", 1));
        kiln_plan_free(plan);
    }
    kiln_preload(pack);
    return launches;
}

static void crafted_packs_do_no_harm(void **state) {
    (void)state;
    static const uint32_t words[] = {0,   1,    2,       5,        8,         33,       58, 128,
                                     449, 4097, 0x10000, 0x380016, INT32_MAX, 1U << 31, ~0U};
    int refusals = 0, launches = 0;
    write_full_pack();
    for (size_t at = offsetof(container_header, file_bytes); at + 4 <= file_bytes; at += 4) {
        uint32_t *word = (uint32_t *)(file + at), original = *word;
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            *word = words[i];
            repair_checksum();
            kiln_pack *pack;
            if (kiln_open_memory(file, file_bytes, &pack) == KILN_OK)
                launches += use_thoroughly(pack);
            else
                refusals++;
            kiln_close(pack);
        }
        *word = original;
    }
    assert_true(refusals > 1000 && launches > 1000);
}

/* An index one past the end still lies within the file, where the sanitizers would not see it. */
static void each_limit_is_exact(void **state) {
    (void)state;
#define REFUSED(table, Record, change, text)                                                                           \
    do {                                                                                                               \
        build_full_pack();                                                                                             \
        ((Record *)built.table)->change;                                                                               \
        assert_fails(pack_write(&built, &(void *){NULL}, &(size_t){0}), KILN_ERROR_PACK, text);                        \
    } while (0)
    REFUSED(ops, pack_op, name = built.texts_count, "record 0 of section 'OPS ' is out of range at byte 0");
    REFUSED(ops, pack_op, flops = kiln_first_launch_slot(&built.ops->program), "'OPS '");
    REFUSED(ops, pack_op, arguments.first = 1, "'OPS '");
    REFUSED(ops, pack_op, variants.count = 1, "divide its variants");
    REFUSED(ops, pack_op, program.lookup_steps++, "malformed program");
    REFUSED(steps, pack_step, b = (uint16_t)kiln_first_step_slot(&built.ops->program), "malformed program");
    REFUSED(steps, pack_step, opcode = PACK_OPCODE_COUNT, "malformed program");
    REFUSED(fields, pack_field, default_value = kiln_first_launch_slot(&built.ops->program), "'FLDS'");
    REFUSED(properties, pack_property, argument = built.arguments_count, "'PROP'");
    REFUSED(properties, pack_property, other = GAIN, "'PROP'");
    build_full_pack();
    *(pack_property *)built.properties = (pack_property){PACK_RANK, Y, .other = 2};
    assert_fails(pack_write(&built, &(void *){NULL}, &(size_t){0}), KILN_ERROR_PACK, "'PROP'");
    build_full_pack();
    *(pack_property *)built.properties = (pack_property){PACK_TEST_MEMBER, Y, .other = built.slots_count - 2};
    assert_fails(pack_write(&built, &(void *){NULL}, &(size_t){0}), KILN_ERROR_PACK, "'PROP'");
    build_full_pack();
    *(pack_property *)built.properties =
        (pack_property){PACK_ROW_STRIDE, Y, .other = kiln_first_launch_slot(&built.ops->program)};
    assert_fails(pack_write(&built, &(void *){NULL}, &(size_t){0}), KILN_ERROR_PACK, "'PROP'");
    REFUSED(variants, pack_variant, image = built.images_count, "'VARS'");
    REFUSED(variants, pack_variant, target = built.targets_count, "'VARS'");
    REFUSED(variants, pack_variant, bounds.count--, "'VARS'");
    REFUSED(bounds, pack_bound, multiple_of = 0, "'BNDS'");
    REFUSED(tensor_maps, pack_tensor_map, rank = 6, "'TMAP'");
    REFUSED(tensor_maps, pack_tensor_map, has_raster = 1, "'TMAP'");
    REFUSED(tensor_maps, pack_tensor_map, steps[1] = PACK_MAX_SLOTS, "'TMAP'");
    REFUSED(launches, pack_launch, cluster[2] = kiln_slot_count(&built.variants->program), "'LNCH'");
    REFUSED(parameters, pack_parameter, bytes = PACK_MAX_PARAMETER_BYTES - 7, "'LNCH'");
    REFUSED(bindings, pack_binding, offset = 1, "'PARM'");
    REFUSED(bindings, pack_binding, index = 1, "'BIND'");
    REFUSED(images, pack_image, bytes = built.code_count + 1, "'IMGS'");
    REFUSED(images, pack_image, offset = 4, "'IMGS'");
}

static void newer_packs_say_what_must_be_understood(void **state) {
    (void)state;
    write_full_pack();
    container_section *unused = section(CONTAINER_TABLE_knobs);
    memcpy(unused->tag, "NEWS", 4);
    assert_fails(try_repaired(), KILN_ERROR_VERSION, "section 'NEWS' needs a newer libkiln");
    unused->flags = 0;
    assert_ok(try_repaired());
    memcpy(unused->tag, "TEXT", 4);
    assert_fails(try_repaired(), KILN_ERROR_PACK, "'TEXT' is repeated");
    header()->version++;
    assert_fails(try_repaired(), KILN_ERROR_VERSION, "format 2");
}

static void the_index_holds_all_but_the_code(void **state) {
    (void)state;
    write_full_pack();
    header()->index_bytes = section(CONTAINER_TABLE_images)->offset + section(CONTAINER_TABLE_images)->bytes;
    assert_ok(try_repaired());
    header()->index_bytes--;
    assert_fails(try_repaired(), KILN_ERROR_PACK, "is out of place");
    header()->index_bytes = sizeof *header();
    assert_fails(try_repaired(), KILN_ERROR_PACK, "its directory runs past the end of its index");
    header()->index_bytes--;
    assert_fails(try_repaired(), KILN_ERROR_PACK, "claims an index of 39");
    header()->index_bytes = file_bytes + 1;
    assert_fails(try_repaired(), KILN_ERROR_PACK, "claims an index of");
}

static void an_image_is_checked_before_the_driver_sees_it(void **state) {
    (void)state;
    write_full_pack();
    file[section(CONTAINER_TABLE_code)->offset] ^= 1;
    kiln_pack *pack;
    assert_ok(kiln_open_memory(file, file_bytes, &pack));
    kiln_plan *plan;
    for (int attempt = 0; attempt < 2; attempt++)
        assert_fails(kiln_lookup(pack, "shade m=8 n=64", &plan), KILN_ERROR_PACK,
                     "the pack is damaged: the checksum of tiled is wrong");
    assert_fails(kiln_preload(pack), KILN_ERROR_PACK, "the checksum of tiled is wrong");
    assert_int_equal(stand_in.libraries, 0);
    assert_ok(kiln_lookup(pack, "shade m=8 n=63", &plan)); /* another image serves it */
    assert_ok(LAUNCH(plan, USUAL));
    kiln_plan_free(plan);
    kiln_close(pack);
}

static void the_file_is_not_needed_once_open(void **state) {
    (void)state;
    char path[] = "/tmp/kiln-pack-XXXXXX";
    int descriptor = mkstemp(path);
    kiln_pack *pack, *other;
    write_full_pack();
    assert_int_equal(write(descriptor, file, file_bytes), file_bytes);
    stand_in.calls_until_failure = 1;
    assert_ok(kiln_open(path, &pack));
    assert_int_equal(stand_in.calls_until_failure, 1);
    stand_in.calls_until_failure = 0;

    assert_int_equal(ftruncate(descriptor, 0), 0);
    assert_int_equal(use_thoroughly(pack), 4);
    assert_fails(kiln_open(path, &other), KILN_ERROR_PACK, ": not a Kiln pack");
    assert_true(error_has(path));
    assert_int_equal(ftruncate(descriptor, PACK_MAX_BYTES + 1), 0);
    assert_fails(kiln_open(path, &other), KILN_ERROR_PACK, "over the limit");
    assert_int_equal(close(descriptor) || unlink(path), 0);
    assert_fails(kiln_open(path, &other), KILN_ERROR_FILE, "No such file");
    assert_fails(kiln_open(".", &other), KILN_ERROR_FILE, "not a regular file");
    kiln_close(pack);
}

/* One size for each way of allocating: small pages, part of a huge page, and a huge page with a tail. */
static void large_packs_are_copied_whole(void **state) {
    (void)state;
    static const uint32_t sizes[] = {100000, 600000, 2200000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        build_full_pack();
        uint8_t *code = malloc(sizes[i]);
        assert_non_null(code);
        for (uint32_t at = 0; at < sizes[i]; at++)
            code[at] = (uint8_t)(at % 251);
        pack_tables tables = built;
        tables.code = code;
        tables.code_count = sizes[i];
        free(file);
        assert_ok(pack_write(&tables, (void **)&file, &file_bytes));

        char path[] = "/tmp/kiln-pack-XXXXXX";
        int descriptor = mkstemp(path);
        kiln_pack *packs[2];
        assert_int_equal(write(descriptor, file, file_bytes), file_bytes);
        assert_ok(kiln_open(path, &packs[0]));
        assert_ok(kiln_open_memory(file, file_bytes, &packs[1]));
        assert_int_equal(ftruncate(descriptor, 0) || close(descriptor) || unlink(path), 0);
        memset(file, 0, file_bytes);
        for (int way = 0; way < 2; way++) {
            assert_int_equal(memcmp(packs[way]->tables.code, code, sizes[i]), 0);
            assert_int_equal(use_thoroughly(packs[way]), 4);
            kiln_close(packs[way]);
        }
        free(code);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_truncation_and_flipped_bit_is_refused),
                                       TEST(crafted_packs_do_no_harm),
                                       TEST(each_limit_is_exact),
                                       TEST(newer_packs_say_what_must_be_understood),
                                       TEST(the_index_holds_all_but_the_code),
                                       TEST(an_image_is_checked_before_the_driver_sees_it),
                                       TEST(the_file_is_not_needed_once_open),
                                       TEST(large_packs_are_copied_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
