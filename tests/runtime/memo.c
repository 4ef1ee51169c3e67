/* Numeric lookup remembers plans. A remembered one must be just what choosing it again would give. */
#include <pthread.h>

#include "context.h"
#include "fixture.h"

enum { MORE_THAN_FIT = 2000 };

static size_t bytes_remembered(void) {
    kiln_context *context;
    assert_ok(kiln_find_context(finish_pack(), &context));
    return context->memo.bytes_used;
}

static bool same_slots(const int64_t *a, const int64_t *b, const pack_program *program) {
    return memcmp(a, b, kiln_first_launch_slot(program) * sizeof *a) == 0;
}

static bool same_candidate(const kiln_candidate *a, const kiln_candidate *b) {
    return a->variant == b->variant && (!a->variant || (a->workspace_bytes == b->workspace_bytes &&
                                                        same_slots(a->slots, b->slots, &a->variant->program)));
}

/* It asserts nothing, so any thread may call it. The storage starts as garbage. */
static bool is_as_chosen(int64_t m, int64_t n) {
    const int64_t values[] = {0, 0, m, n};
    kiln_pack *pack = finish_pack();
    kiln_plan_storage storage;
    kiln_plan *plan, chosen;
    memset(&storage, 0xa5, sizeof storage);
    return kiln_lookup_values(pack, 0, values, 4, &storage, &plan) == KILN_OK &&
           kiln_make_key(pack, pack->tables.ops, values, 4, &chosen.key) == KILN_OK &&
           kiln_select(&chosen, &plan->context->device) == KILN_OK && !plan->is_allocated &&
           plan->key.argument_bytes[Y] == 4 * m * n &&
           same_slots(plan->key.slots, chosen.key.slots, &chosen.key.op->program) &&
           same_candidate(&plan->primary, &chosen.primary) && same_candidate(&plan->fallback, &chosen.fallback) &&
           LAUNCH(plan, USUAL) == KILN_OK;
}

static void a_repeated_key_is_remembered_once(void **state) {
    (void)state;
    build_full_pack();
    assert_true(is_as_chosen(5, 64) && is_as_chosen(5, 63));
    size_t bytes = bytes_remembered();
    assert_true(is_as_chosen(5, 64) && is_as_chosen(5, 63));
    assert_true(bytes > 0 && bytes_remembered() == bytes);
}

static void each_context_has_its_own_plans(void **state) {
    (void)state;
    build_full_pack();
    add_variant("older", "75");
    stand_in.sm[1] = 75;
    for (int turn = 0; turn < 4; turn++) {
        assert_ok(kiln_use_device(turn % 2));
        assert_true(is_as_chosen(5, 64));
    }
}

static void a_failure_is_not_remembered(void **state) {
    (void)state;
    build_full_pack();
    stand_in.failing_function = "cuLibraryLoadData";
    assert_false(is_as_chosen(5, 64));
    stand_in.failing_function = NULL;
    assert_true(is_as_chosen(5, 64));
}

/* Returns null if all went well. */
static void *ask_twice_for_many_keys(void *failure) {
    for (int i = 0; i < 2 * MORE_THAN_FIT; i++)
        if (!is_as_chosen(1 + i % MORE_THAN_FIT / 2, 63 + i % 2))
            return failure;
    return NULL;
}

static void threads_fill_it_together(void **state) {
    (void)state;
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    build_full_pack();
    finish_pack();
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, ask_twice_for_many_keys, threads), 0);
    for (int i = 0; i < THREADS; i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    assert_in_range(bytes_remembered(), KILN_MEMO_BYTES - sizeof(kiln_plan), KILN_MEMO_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_repeated_key_is_remembered_once), TEST(each_context_has_its_own_plans),
                                       TEST(a_failure_is_not_remembered), TEST(threads_fill_it_together)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
