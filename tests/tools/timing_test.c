#include "testing.h"

#include "timing.h"

TEST(no_size_stays_in_l2) {
    const uint64_t l2_bytes = 50 << 20;
    for (uint64_t bytes = 0; bytes < UINT64_C(1) << 36; bytes = bytes * 5 / 4 + 1) {
        Rotation rotation = choose_rotation(bytes, l2_bytes);
        assert_in_range(rotation.sets, 2, 2000);
        assert_int_equal(rotation.flush_bytes, rotation.sets * bytes > 2 * l2_bytes ? 0 : 2 * l2_bytes);
    }
}

TEST(only_a_round_that_is_far_too_long_is_shortened) {
    enum { L2 = 50 << 20 };
    Rotation small = shorten_rotation(choose_rotation(4096, L2), 20, 4, L2);
    assert_int_equal(small.sets, 50);
    assert_int_equal(small.flush_bytes, 2 * L2);
    Rotation quick = shorten_rotation(choose_rotation(1 << 20, L2), 20, 4, L2);
    assert_int_equal(quick.sets, 101);
    assert_int_equal(quick.flush_bytes, 0);
    Rotation huge = shorten_rotation(choose_rotation(1 << 30, L2), 9000, 4, L2);
    assert_int_equal(huge.sets, 2);
    assert_int_equal(huge.flush_bytes, 0);
}

TEST(sets_that_do_not_fit_in_memory_give_way_to_a_flush) {
    enum { L2 = 50 << 20 };
    Rotation roomy = fit_rotation(choose_rotation(1 << 20, L2), 101, L2);
    assert_true(roomy.sets == 101 && roomy.flush_bytes == 0);
    Rotation tight = fit_rotation(choose_rotation(1 << 20, L2), 20, L2);
    assert_int_equal(tight.sets, 20);
    assert_int_equal(tight.flush_bytes, 2 * L2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_size_stays_in_l2),
        cmocka_unit_test(only_a_round_that_is_far_too_long_is_shortened),
        cmocka_unit_test(sets_that_do_not_fit_in_memory_give_way_to_a_flush),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
