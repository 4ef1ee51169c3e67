/* Opcodes, scalars, type names, target names and the checksum. */
#include <math.h>
#include <xxhash.h>

#include "container.h"
#include "element.h"
#include "fixture.h"
#include "targets.h"

#define BAD PACK_INVALID
#define BIG (INT64_C(1) << 62)

static void opcodes_are_checked_and_lazy(void **state) {
    (void)state;
    static const struct {
        enum pack_opcode opcode;
        int64_t a, b, c, result;
    } cases[] = {
        {PACK_ADD, 2, -5, BAD, -3},
        {PACK_ADD, INT64_MAX, 2, 0, BAD},
        {PACK_ADD, 1, BAD, 0, BAD},
        {PACK_SUBTRACT, 2, 5, 0, -3},
        {PACK_SUBTRACT, -INT64_MAX, 2, 0, BAD},
        {PACK_MULTIPLY, -3, 5, 0, -15},
        {PACK_MULTIPLY, BIG, 4, 0, BAD},
        {PACK_MULTIPLY, 0, BAD, 0, BAD},
        {PACK_DIVIDE, -1, 2, 0, 0},
        {PACK_DIVIDE, 7, -2, 0, -3},
        {PACK_DIVIDE, BIG, 4, 0, BIG / 4},
        {PACK_DIVIDE, UINT32_MAX, 2, 0, INT32_MAX},
        {PACK_DIVIDE, 1, 0, 0, BAD},
        {PACK_DIVIDE, BAD, -1, 0, BAD},
        {PACK_REMAINDER, -7, 2, 0, -1},
        {PACK_REMAINDER, 7, 4, 0, 3},
        {PACK_REMAINDER, 7, 0, 0, BAD},
        {PACK_CEIL_DIVIDE, 7, 2, 0, 4},
        {PACK_CEIL_DIVIDE, 8, 2, 0, 4},
        {PACK_CEIL_DIVIDE, -7, 2, 0, -3},
        {PACK_CEIL_DIVIDE, -7, -2, 0, 4},
        {PACK_CEIL_DIVIDE, INT64_MAX, 2, 0, BIG},
        {PACK_CEIL_DIVIDE, 0, 0, 0, BAD},
        {PACK_MINIMUM, 3, -4, 0, -4},
        {PACK_MAXIMUM, 3, -4, 0, 3},
        {PACK_MAXIMUM, 3, BAD, 0, BAD},
        {PACK_SHIFT_LEFT, -3, 2, 0, -12},
        {PACK_SHIFT_LEFT, 1, 62, 0, BIG},
        {PACK_SHIFT_LEFT, 4, 62, 0, BAD},
        {PACK_SHIFT_LEFT, 0, 63, 0, BAD},
        {PACK_SHIFT_RIGHT, -5, 1, 0, -3},
        {PACK_SHIFT_RIGHT, 5, -1, 0, BAD},
        {PACK_BIT_AND, 6, 3, 0, 2},
        {PACK_BIT_OR, 6, 3, 0, 7},
        {PACK_BIT_XOR, 6, 3, 0, 5},
        {PACK_BIT_CEIL, -4, 0, 0, 1},
        {PACK_BIT_CEIL, 2, 0, 0, 2},
        {PACK_BIT_CEIL, 65, BAD, 0, 128},
        {PACK_BIT_CEIL, BIG, 0, 0, BIG},
        {PACK_BIT_CEIL, BIG + 1, 0, 0, BAD},
        {PACK_BIT_FLOOR, 0, 0, 0, 1},
        {PACK_BIT_FLOOR, 127, BAD, 0, 64},
        {PACK_BIT_FLOOR, BAD, 0, 0, BAD},
        {PACK_EQUAL, 4, 4, 0, 1},
        {PACK_EQUAL, BAD, BAD, 0, BAD},
        {PACK_NOT_EQUAL, 4, 4, 0, 0},
        {PACK_LESS, 4, 4, 0, 0},
        {PACK_LESS, -1, 4, 0, 1},
        {PACK_LESS_EQUAL, 4, 4, 0, 1},
        {PACK_AND, 2, 4, 0, 1},
        {PACK_AND, 0, BAD, 0, 0},
        {PACK_AND, 1, BAD, 0, BAD},
        {PACK_AND, BAD, 0, 0, BAD},
        {PACK_OR, 0, 0, 0, 0},
        {PACK_OR, 5, BAD, 0, 1},
        {PACK_OR, 0, BAD, 0, BAD},
        {PACK_SELECT, 5, 1, BAD, 1},
        {PACK_SELECT, 0, BAD, 2, 2},
        {PACK_SELECT, 1, BAD, 2, BAD},
        {PACK_SELECT, BAD, 1, 1, BAD},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (kiln_apply(cases[i].opcode, cases[i].a, cases[i].b, cases[i].c) != cases[i].result)
            fail_msg("case %zu", i);
}

static bool converts(kiln_arg scalar, kiln_type type, uint64_t expected) {
    uint64_t bytes;
    double value;
    return kiln_convert_scalar(&scalar, type, &bytes, &value) && memcmp(&bytes, &expected, kiln_type_bytes(type)) == 0;
}

static bool is_refused(kiln_arg scalar, kiln_type type) {
    return !kiln_convert_scalar(&scalar, type, &(uint64_t){0}, &(double){0});
}

static void integer_scalars_must_be_exact(void **state) {
    (void)state;
    assert_true(converts(kiln_scalar("", -128), KILN_I8, 0x80));
    assert_true(converts(kiln_scalar("", 255), KILN_U8, 0xff));
    assert_true(converts(kiln_scalar("", -0.0), KILN_U32, 0));
    assert_true(converts(kiln_scalar("", -0x1p63), KILN_I64, UINT64_C(1) << 63));
    assert_true(converts(kiln_integer("", INT64_MAX), KILN_I64, INT64_MAX));
    assert_true(converts(kiln_unsigned("", UINT64_MAX), KILN_U64, UINT64_MAX));
    assert_true(converts(kiln_integer("", -2), KILN_F32, 0xc0000000));
    assert_true(converts(kiln_scalar("", 0.1), KILN_F64, 0x3fb999999999999a));
    assert_true(is_refused(kiln_scalar("", 128), KILN_I8));
    assert_true(is_refused(kiln_scalar("", -129), KILN_I8));
    assert_true(is_refused(kiln_scalar("", 1.5), KILN_I32));
    assert_true(is_refused(kiln_scalar("", -0.5), KILN_I32));
    assert_true(is_refused(kiln_scalar("", NAN), KILN_I32));
    assert_true(is_refused(kiln_scalar("", 0x1p63), KILN_I64));
    assert_true(is_refused(kiln_scalar("", 0x1p64), KILN_U64));
    assert_true(is_refused(kiln_integer("", -1), KILN_U64));
    assert_true(is_refused(kiln_unsigned("", UINT64_MAX), KILN_I64));
    assert_true(is_refused(kiln_scalar("", 1), KILN_BF16));
}

static void types_have_several_spellings(void **state) {
    (void)state;
    for (kiln_type type = KILN_F16; type <= KILN_U64; type++) {
        const char *name = kiln_type_name(type);
        assert_int_equal(kiln_parse_type(name, strlen(name)), type);
        assert_int_equal(8 * kiln_type_bytes(type), strtol(name + strcspn(name, "1368"), NULL, 10));
    }
    assert_int_equal(kiln_parse_type("HALF,", 4), KILN_F16);
    assert_int_equal(kiln_parse_type("bfloat16", 8), KILN_BF16);
    assert_int_equal(kiln_parse_type("f1", 2), 0);
    assert_int_equal(kiln_parse_type("", 0), 0);
    assert_null(kiln_type_name(0));
    assert_int_equal(kiln_type_bytes(KILN_U64 + 1), 0);
}

static void targets_are_parsed_and_printed(void **state) {
    (void)state;
    static const char *const good[][2] = {{"80", "sm_80"},        {"sm_90a", "sm_90a"},  {"8.6", "sm_86"},
                                          {"100f", "sm_100f"},    {"SM121A", "sm_121a"}, {"12.0f", "sm_120f"},
                                          {"compute_75", "sm_75"}};
    static const char *const bad[] = {"", "sm_", "8", "8.", ".6", "8.66", "90b", "90aa", "1000", "-80", "80 ", "100.0"};
    pack_target target;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_true(kiln_parse_target(good[i][0], &target));
        assert_string_equal(kiln_name_target(target).text, good[i][1]);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_false(kiln_parse_target(bad[i], &target));

    int64_t facts[PACK_FACT_COUNT];
    kiln_nominal_facts(86, facts);
    assert_int_equal(facts[PACK_FACT_SHARED_PER_BLOCK], 101376);
    kiln_nominal_facts(130, facts);
    assert_int_equal(facts[PACK_FACT_SM], 130);
    assert_int_equal(facts[PACK_FACT_SHARED_PER_BLOCK], 101376);
}

static void the_checksum_is_xxh64(void **state) {
    (void)state;
    unsigned char bytes[300];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * i * 37 + 200);
    for (size_t count = 0; count < sizeof bytes; count++)
        assert_int_equal(kiln_checksum(bytes + 1, count), XXH64(bytes + 1, count, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(opcodes_are_checked_and_lazy), TEST(integer_scalars_must_be_exact),
                                       TEST(types_have_several_spellings), TEST(targets_are_parsed_and_printed),
                                       TEST(the_checksum_is_xxh64)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
