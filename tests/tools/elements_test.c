/* The host's 16-bit floats, against IEEE 754's definition of them. */
#include "testing.h"

#include "elements.h"

typedef struct {
    kiln_type type;
    int fraction_bits, bias;
    uint64_t infinity;
} Format;

static const Format formats[] = {{KILN_F16, 10, 15, 0x7c00}, {KILN_BF16, 7, 127, 0x7f80}};
enum { SIGN = 0x8000 };

/* For infinity's bits this is the next power of two, which is what rounding takes it to be. */
static double defined_value(const Format *format, uint64_t bits) {
    int exponent = (int)(bits >> format->fraction_bits);
    double fraction = ldexp((double)(bits % (1U << format->fraction_bits)), -format->fraction_bits);
    return exponent ? ldexp(1 + fraction, exponent - format->bias) : ldexp(fraction, 1 - format->bias);
}

TEST(every_number_decodes_and_rounds_to_nearest_even) {
    for (const Format *format = formats; format < formats + 2; format++)
        for (uint64_t bits = 0; bits < format->infinity; bits++) {
            double value = defined_value(format, bits);
            float tie = (float)((value + defined_value(format, bits + 1)) / 2);
            assert_true(decode(bits, format->type) == value);
            assert_true(decode(SIGN | bits, format->type) == -value);
            assert_int_equal(encode(value, format->type), bits);
            assert_int_equal(encode(nextafterf(tie, 0), format->type), bits);
            assert_int_equal(encode(-tie, format->type), SIGN | (bits + bits % 2));
            assert_int_equal(encode(nextafterf(tie, INFINITY), format->type), bits + 1);
        }
}

TEST(what_is_not_finite_stays_so) {
    for (const Format *format = formats; format < formats + 2; format++) {
        assert_true(decode(SIGN | format->infinity, format->type) == -INFINITY);
        assert_int_equal(encode(INFINITY, format->type), format->infinity);
        assert_true(isnan(decode(format->infinity + 1, format->type)));
        assert_true((encode(NAN, format->type) & ~(uint64_t)SIGN) > format->infinity);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_number_decodes_and_rounds_to_nearest_even),
                                       cmocka_unit_test(what_is_not_finite_stays_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
