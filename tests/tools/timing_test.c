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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_size_stays_in_l2)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
