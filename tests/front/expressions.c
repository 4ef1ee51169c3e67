#include "evaluate.h"
#include "fixture.h"

static const Expression *with(const Expression *a, enum pack_opcode opcode, int64_t b) {
    return combine(opcode, a, constant(b), NULL);
}

static void shares_equal_expressions(void **state) {
    (void)state;
    const Expression *n = field_value(0, 0, INT64_MAX, 1);
    assert_ptr_equal(with(n, PACK_ADD, 3), combine(PACK_ADD, constant(3), field_value(0, 0, INT64_MAX, 1), NULL));
    assert_ptr_not_equal(n, field_value(1, 0, INT64_MAX, 1));
    assert_ptr_not_equal(n, field_value(0, 0, INT64_MAX, 2));
    assert_ptr_equal(with(with(n, PACK_ADD, 3), PACK_SUBTRACT, 3), n);
    assert_ptr_equal(with(with(n, PACK_MULTIPLY, 8), PACK_CEIL_DIVIDE, 4), with(n, PACK_MULTIPLY, 2));
    assert_ptr_equal(negation(negation(with(n, PACK_LESS, 5))), with(n, PACK_LESS, 5));
}

static void folds_what_bounds_decide(void **state) {
    (void)state;
    const Expression *n = field_value(0, 16, 4096, 16);
    assert_true(is_exactly(with(n, PACK_LESS_EQUAL, 4096), 1));
    assert_false(is_constant(with(n, PACK_LESS, 4096)));
    assert_true(is_exactly(with(n, PACK_REMAINDER, 8), 0));
    assert_false(is_constant(with(n, PACK_REMAINDER, 32)));
    assert_true(is_exactly(with(with(n, PACK_MULTIPLY, 2), PACK_REMAINDER, 32), 0));
    assert_true(is_exactly(with(n, PACK_EQUAL, 24), 0));
    assert_true(is_exactly(with(n, PACK_CEIL_DIVIDE, 4096), 1));
    assert_ptr_equal(with(n, PACK_MINIMUM, 5000), n);
}

static void keeps_invalid_values(void **state) {
    (void)state;
    const Expression *n = field_value(0, 0, INT64_MAX, 1), *invalid = constant(PACK_INVALID);
    assert_ptr_equal(with(constant(INT64_MAX), PACK_ADD, 1), invalid);
    assert_ptr_equal(with(n, PACK_DIVIDE, 0), invalid);
    assert_ptr_equal(with(n, PACK_SHIFT_LEFT, 63), invalid);
    assert_true(is_exactly(both(constant(0), invalid), 0));
    assert_ptr_equal(substitute(with(n, PACK_MULTIPLY, 2), (int64_t[]){INT64_MAX}, NULL), invalid);
    assert_false(is_constant(with(field_value(0, INT64_MAX - 1, INT64_MAX, 1), PACK_ADD, 5)));
}

static void separates_the_stages(void **state) {
    (void)state;
    const Expression *small = with(field_value(0, 0, 99, 1), PACK_LESS, 9), *given = argument_given(2);
    assert_int_equal(both(small, given)->needs, NEEDS_KEY | NEEDS_ARGUMENTS);
    assert_ptr_equal(possible_at_lookup(both(small, given)), small);
    assert_true(is_exactly(possible_at_lookup(either(small, given)), 1));
    assert_ptr_equal(possible_at_lookup(negation(either(small, given))), negation(small));
    int64_t facts[PACK_FACT_COUNT] = {[PACK_FACT_SM] = 16};
    assert_ptr_equal(substitute(argument_aligned(1, fact_value(PACK_FACT_SM)), NULL, facts),
                     argument_aligned(1, constant(16)));
}

static void substitutes_shared_parts_once(void **state) {
    (void)state;
    const Expression *chain = field_value(0, 0, INT64_MAX, 1);
    for (int i = 0; i < 200; i++)
        chain = combine(PACK_MAXIMUM, with(chain, PACK_ADD, 1), with(chain, PACK_BIT_AND, 7), NULL);
    assert_true(is_exactly(substitute(chain, (int64_t[]){5}, NULL), 205));
}

/* ---- Random expressions, against the runtime's own arithmetic ---- */

typedef struct {
    const Expression *expression;
    int64_t value;
} Sample;

static uint64_t draw(uint64_t *seed, uint64_t count) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 33) % count;
}

static Sample draw_field(uint64_t *seed, unsigned field) {
    int64_t step = (int64_t)1 << draw(seed, 4), min = step * (int64_t)draw(seed, 3);
    int64_t span = draw(seed, 4) ? (int64_t)draw(seed, 9) : INT64_C(1) << 58;
    int64_t value = min + step * (draw(seed, 2) ? span / (1 + (int64_t)draw(seed, 5)) : 0);
    return (Sample){field_value(field, min, min + step * span, step), value};
}

static void folding_never_changes_a_valid_value(void **state) {
    (void)state;
    enum { FIELDS = 3, LEAVES = 7, SAMPLES = 24 };
    uint64_t seed = 1;
    for (int round = 0; round < 6000; round++) {
        Sample samples[SAMPLES];
        int64_t fields[FIELDS];
        for (unsigned i = 0; i < LEAVES; i++) {
            int64_t number = (int64_t)draw(&seed, 12) - 3;
            samples[i] = i < FIELDS ? draw_field(&seed, i) : (Sample){constant(number), number};
            if (i < FIELDS)
                fields[i] = samples[i].value;
        }
        for (unsigned i = LEAVES; i < SAMPLES; i++) {
            enum pack_opcode opcode = (enum pack_opcode)draw(&seed, PACK_GIVEN);
            Sample a = samples[draw(&seed, i)], b = samples[draw(&seed, i)], c = samples[draw(&seed, i)];
            bool is_unary = opcode == PACK_BIT_CEIL || opcode == PACK_BIT_FLOOR;
            const Expression *e = combine(opcode, a.expression, is_unary ? NULL : b.expression,
                                          opcode == PACK_SELECT ? c.expression : NULL);
            int64_t value = kiln_apply(opcode, a.value, b.value, c.value);
            samples[i] = (Sample){e, value};
            if (value == PACK_INVALID)
                continue;
            if (substitute(e, fields, NULL)->value != value || value < e->min || value > e->max ||
                (value && value % e->multiple_of)) {
                print_error("round %d, sample %u, opcode %d\n", round, i, opcode);
                _fail(__FILE__, __LINE__);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_equal_expressions),      cmocka_unit_test(folds_what_bounds_decide),
        cmocka_unit_test(keeps_invalid_values),          cmocka_unit_test(separates_the_stages),
        cmocka_unit_test(substitutes_shared_parts_once), cmocka_unit_test(folding_never_changes_a_valid_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
