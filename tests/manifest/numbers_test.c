#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "numbers.h"

static void reads_every_spelling(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int64_t number;
    } cases[] = {
        {"0", 0},
        {"0.000", 0},
        {"+7", 7},
        {"64.0", 64},
        {"64,00", 64},
        {"1024.000", 1024},
        {"1_024", 1024},
        {"1'024", 1024},
        {"1\u00a0024", 1024},
        {"1,024.00", 1024},
        {"1.024,00", 1024},
        {"1,048,576", 1048576},
        {"1e3", 1000},
        {"1.024e3", 1024},
        {"6.400000000000000000e+01", 64},
        {"640e-1", 64},
        {"9223372036854775807", INT64_MAX},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int64_t number = -1;
        const char *problem = read_whole_number(cases[i].text, &number);
        if (problem)
            fail_msg("%s %s", cases[i].text, problem);
        assert_int_equal(number, cases[i].number);
    }
}

static void names_what_is_wrong(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1,024", "ambiguous"}, {"64.000", "ambiguous"}, {"1E+06", "rounded"}, {"1.5e3", "rounded"},
        {"-1", "negative"},     {"010", "zero"},         {"1e19", "large"},    {"9223372036854775808", "large"},
        {"", "whole"},          {"1.5", "whole"},        {"0.125", "whole"},   {"12 34", "whole"},
        {"1e", "whole"},        {"4k", "whole"},         {"1e-1", "whole"},    {"1,2,3", "whole"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int64_t number;
        const char *problem = read_whole_number(cases[i][0], &number);
        if (!problem || !strstr(problem, cases[i][1]))
            fail_msg("%s %s", cases[i][0], problem ? problem : "was accepted");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_every_spelling), cmocka_unit_test(names_what_is_wrong)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
