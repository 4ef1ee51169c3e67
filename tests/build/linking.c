/* The layout of programs, and the sharing of records. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* kilnc has its own */

#include "program.h"
#include "table.h"

static void lookup_steps_precede_launch_steps_and_shared_nodes_appear_once(void **state) {
    (void)state;
    const Expression *n = field_value(2, 0, INT64_MAX, 1), *sixteen = constant(16);
    const Expression *aligned = argument_aligned(5, sixteen), *blocks = combine(PACK_DIVIDE, n, sixteen, NULL);
    const Expression *grid = combine(PACK_SELECT, aligned, blocks, fact_value(PACK_FACT_MULTIPROCESSORS));
    Program *program = NEW(Program);
    add_expression(program, grid);
    add_expression(program, blocks);

    enum { SIXTEEN = PACK_FIRST_CONSTANT, BLOCKS, ALIGNED, GRID };
    const pack_step expected[] = {
        {PACK_DIVIDE, 2, SIXTEEN, 0},
        {PACK_ALIGNED, 5, SIXTEEN, 0},
        {PACK_SELECT, ALIGNED, BLOCKS, PACK_FIRST_FACT + PACK_FACT_MULTIPROCESSORS},
    };
    assert_int_equal(program->constant_count, 1);
    assert_int_equal(program->lookup_count, 1);
    assert_int_equal(program->launch_count, 2);
    assert_int_equal(slot_of(program, grid), GRID);
    for (size_t i = 0; i < 3; i++) {
        pack_step step = encode_step(program, i);
        assert_memory_equal(&step, &expected[i], sizeof step);
    }
}

static void identical_runs_are_stored_once(void **state) {
    (void)state;
    Table table = {.record_bytes = sizeof(uint32_t)};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < 1000; i++)
            assert_int_equal(share_records(&table, (uint32_t[]){7, i}, 2).first, 2 * i);
    assert_int_equal(record_count(&table), 2000);
    assert_int_equal(share_records(&table, (uint32_t[]){7}, 1).count, 1);
    assert_int_equal(share_records(&table, NULL, 0).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookup_steps_precede_launch_steps_and_shared_nodes_appear_once),
        cmocka_unit_test(identical_runs_are_stored_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
