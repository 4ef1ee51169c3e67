#include "testing.h"

#include <math.h>
#include <string.h>

#include "signature_fixture.h"
#include "verdict.h"

static Comparison squares(double difference, double reference, double terms) {
    return (Comparison){.difference_squares = difference, .reference_squares = reference, .term_squares = terms};
}

/* `expected` is part of the last fault; null means that there is none. */
static WorstError assert_verdict(unsigned buffer, BufferFindings found, const char *expected) {
    Signature signature = sample_signature(1000000);
    Case call = {"typical", .given = signature.tensors};
    Findings findings = {0};
    findings.buffers[buffer] = found;
    WorstError worst = {0};
    Words faults = {0};
    judge(&signature, &call, &findings, &worst, &faults);
    assert_int_equal(faults.count > 0, expected != NULL);
    if (expected && faults.count)
        assert_non_null(strstr(faults.items[faults.count - 1], expected));
    free_words(&faults);
    return worst;
}

static WorstError assert_output(unsigned output, Comparison comparison, const char *expected) {
    return assert_verdict(output, (BufferFindings){.output = comparison}, expected);
}

TEST(an_error_is_judged_against_the_larger_of_result_and_terms) {
    assert_true(assert_output(Y, squares(0x1p-40, 4, 1), NULL).error == 0x1p-21);
    assert_true(assert_output(Y, squares(0x1p-40, 1e-30, 16), NULL).error == 0x1p-22);
    assert_output(Y, squares(0x1p-40, 1e-30, 0), "typical: y is wrong");
    assert_output(Y, squares(0.99e-10, 1, 0), NULL);
    assert_true(assert_output(Y, squares(1.01e-10, 1, 0), "y is wrong").tolerance == 1e-5);
}

TEST(a_reference_of_zeros_must_be_met_exactly) {
    assert_output(Y, squares(0, 0, 0), NULL);
    assert_output(Y, squares(1e-300, 0, 0), "y is wrong");
}

TEST(what_is_not_finite_fails) {
    assert_true(isnan(assert_output(Y, squares(NAN, 1, 1), "y is wrong").error));
    assert_output(Y, squares(INFINITY, 1, 1), "y is wrong");
    assert_output(Y, squares(1, 1, INFINITY), "the reference is not finite");
    assert_output(Y, squares(0, 1, NAN), "the reference is not finite");
}

TEST(integers_are_exact) { assert_output(TOTAL, squares(1, 1e30, 0), "total is wrong"); }

TEST(the_worst_element_is_named) {
    Comparison comparison = squares(1, 1, 0);
    comparison.worst = UINT64_C(0x7fe000) << WORST_INDEX_BITS | UINT64_C(5000000000);
    comparison.worst_value = 2.5;
    comparison.worst_reference = 1.5;
    assert_output(Y, comparison, "element 5000000000 is 2.5, the reference has 1.5");
    comparison.unwritten = 3;
    assert_output(Y, comparison, "y has unwritten elements: 3 of 1000000");
}

TEST(one_wrong_element_shows_among_many_right_ones) {
    Comparison comparison = squares(1e-6, 1e6, 0); /* the error is 1e-6, and a typical element is 1 */
    comparison.worst_value = 3e-4;
    assert_output(Y, comparison, NULL);
    comparison.worst_value = 1e-3;
    assert_output(Y, comparison, "y is right overall, but has a stray element");
    comparison.worst_terms = 10;
    assert_output(Y, comparison, NULL);
    comparison = squares(1e-6, 1e6, 0);
    comparison.worst_value = -10.001;
    comparison.worst_reference = -10;
    assert_output(Y, comparison, NULL);
}

TEST(right_values_do_not_excuse_other_faults) {
    assert_verdict(X, (BufferFindings){.guards[BEFORE] = {2, 0}}, "2 bytes were written before the start of x");
    assert_verdict(Y, (BufferFindings){.guards[AFTER] = {4, 7}}, "past the end of y, up to 8 bytes");
    assert_verdict(WORKSPACE, (BufferFindings){.guards[AFTER] = {1, 0}}, "past the end of the workspace");
    assert_verdict(LOW, (BufferFindings){.input = {1, 0}}, "the input low was changed");
    assert_verdict(Y, (BufferFindings){.checksums = {1, 2}}, "y has other bits in a second run");
    assert_verdict(Y, (BufferFindings){.checksums = {2, 2}}, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_is_judged_against_the_larger_of_result_and_terms),
        cmocka_unit_test(a_reference_of_zeros_must_be_met_exactly),
        cmocka_unit_test(what_is_not_finite_fails),
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(the_worst_element_is_named),
        cmocka_unit_test(one_wrong_element_shows_among_many_right_ones),
        cmocka_unit_test(right_values_do_not_excuse_other_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
