#include "testing.h"

#include <stdlib.h>

#include "cases.h"
#include "signature_fixture.h"

static bool allow_all(const Signature *signature, const Case *call) { return (call->given & ~signature->tensors) == 0; }

static bool allow_both_or_neither(__attribute__((unused)) const Signature *signature, const Case *call) {
    return !(call->given & ONLY(LOW)) == !(call->given & ONLY(HIGH));
}

static bool allow_at_most_one(__attribute__((unused)) const Signature *signature, const Case *call) {
    return !(call->given & ONLY(LOW) && call->given & ONLY(HIGH));
}

static bool allow_only_aligned_x(__attribute__((unused)) const Signature *signature, const Case *call) {
    return shift_of(call, X) % 256 == 0;
}

static bool allow_x_at_16_bytes(__attribute__((unused)) const Signature *signature, const Case *call) {
    return shift_of(call, X) % 16 == 0;
}

static void assert_cases(uint64_t count, Allows *allows, bool quick, const char *expected) {
    Signature signature = sample_signature(count);
    Cases cases = list_cases(&signature, allows, quick);
    char names[1024];
    kiln_message message = kiln_message_in(names, sizeof names);
    for (size_t i = 0; i < cases.count; i++) {
        assert_true(allows(&signature, &cases.items[i]));
        kiln_say(&message, "%s%s", i ? "; " : "", cases.items[i].name);
    }
    assert_string_equal(names, expected);
    free(cases.items);
}

TEST(a_small_key_gets_every_case_once) {
    assert_cases(100, allow_all, false,
                 "typical; y in place of x; all present; all under-aligned; x under-aligned; low under-aligned; "
                 "high under-aligned; y under-aligned; total under-aligned; varied scalars; "
                 "varied scalars, under-aligned; none optional; without low; without high");
}

TEST(an_op_may_insist_on_alignment) {
    assert_cases(100, allow_only_aligned_x, false,
                 "typical; y in place of x; all present; all under-aligned; low under-aligned; high under-aligned; "
                 "y under-aligned; total under-aligned; varied scalars; varied scalars, under-aligned; none optional; "
                 "without low; without high");
}

TEST(a_tensor_is_shifted_by_the_least_that_the_op_accepts) {
    Signature signature = sample_signature(100);
    Cases cases = list_cases(&signature, allow_x_at_16_bytes, false);
    const Case *all = &cases.items[3], *only_x = &cases.items[4];
    assert_string_equal(all->name, "all under-aligned");
    assert_int_equal(shift_of(all, X), 16);
    assert_int_equal(shift_of(all, Y), 4);
    assert_string_equal(only_x->name, "x under-aligned");
    assert_int_equal(shift_of(only_x, X), 16);
    assert_int_equal(shift_of(only_x, Y), 0);
    free(cases.items);
}

TEST(a_large_key_is_under_aligned_only_as_a_whole) {
    assert_cases(1 << 27, allow_both_or_neither, false,
                 "typical; y in place of x; all present; all under-aligned; varied scalars; "
                 "varied scalars, under-aligned; none optional");
}

TEST(a_refused_toggle_takes_a_partner) {
    Signature signature = sample_signature(1 << 27);
    signature.typical |= ONLY(TOTAL);
    Cases cases = list_cases(&signature, allow_both_or_neither, false);
    const Case *paired = &cases.items[cases.count - 2];
    assert_string_equal(paired->name, "without low, without high");
    assert_int_equal(paired->given, ONLY(X) | ONLY(Y) | ONLY(TOTAL));
    free(cases.items);
}

TEST(an_op_that_refuses_its_typical_call_is_still_tried) {
    assert_cases(1 << 27, allow_at_most_one, false,
                 "none optional; without low; without high; with total, without low; all under-aligned; "
                 "varied scalars; varied scalars, under-aligned");
}

TEST(quick_has_two_cases) { assert_cases(100, allow_all, true, "typical; all present"); }

TEST(only_the_varied_case_changes_scalars_and_outputs) {
    Signature signature = sample_signature(100);
    Case plain = {.given = signature.tensors}, varied = {.given = signature.tensors, .varied = true};
    assert_true(contents_of(&signature, &plain, Y, 1).poison);
    assert_false(contents_of(&signature, &varied, Y, 1).poison);
    assert_false(contents_of(&signature, &plain, TOTAL, 1).poison);
    assert_true(value_of(&signature, &plain, SCALE, 1) == 1);
    double drawn = value_of(&signature, &varied, SCALE, 1);
    assert_true(drawn >= 2 && drawn <= 3 && drawn != value_of(&signature, &varied, SCALE, 2));
    assert_false(share_reference(&signature, &plain, &varied));
}

TEST(each_tensor_and_seed_has_data_of_its_own) {
    Signature signature = sample_signature(100);
    Case call = {.given = signature.tensors};
    uint64_t seed = contents_of(&signature, &call, LOW, 1).seed;
    assert_int_not_equal(seed, contents_of(&signature, &call, HIGH, 1).seed);
    assert_int_not_equal(seed, contents_of(&signature, &call, LOW, 2).seed);
}

TEST(an_updated_tensor_in_place_starts_as_its_input) {
    Signature signature = sample_signature(100);
    Case plain = {.given = signature.tensors}, shifted = {.given = signature.tensors, .shifted = ONLY(X)};
    Case updated = {.given = signature.tensors, .in_place = true, .output = TOTAL, .input = LOW};
    assert_int_equal(contents_of(&signature, &updated, TOTAL, 1).seed, contents_of(&signature, &plain, LOW, 1).seed);
    assert_false(share_reference(&signature, &plain, &updated));
    assert_true(share_reference(&signature, &plain, &shifted));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_key_gets_every_case_once),
        cmocka_unit_test(an_op_may_insist_on_alignment),
        cmocka_unit_test(a_tensor_is_shifted_by_the_least_that_the_op_accepts),
        cmocka_unit_test(a_large_key_is_under_aligned_only_as_a_whole),
        cmocka_unit_test(a_refused_toggle_takes_a_partner),
        cmocka_unit_test(an_op_that_refuses_its_typical_call_is_still_tried),
        cmocka_unit_test(quick_has_two_cases),
        cmocka_unit_test(only_the_varied_case_changes_scalars_and_outputs),
        cmocka_unit_test(each_tensor_and_seed_has_data_of_its_own),
        cmocka_unit_test(an_updated_tensor_in_place_starts_as_its_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
