#include "testing.h"

#include "key_file.h"

TEST(only_the_keys_are_kept) {
    char text[] = "\xef\xbb\xbf"
                  "first n=1\r\n\r\n# a note\n  \t\n\tsecond n=2 \t# why\n  # indented\nthird n=3\rfourth";
    Words keys = {0};
    assert_true(parse_key_file((Bytes){text, sizeof text - 1}, &keys));
    const char *expected[] = {"first n=1", "second n=2", "third n=3", "fourth"};
    assert_int_equal(keys.count, 4);
    for (size_t i = 0; i < 4; i++)
        assert_string_equal(keys.items[i], expected[i]);
    free_words(&keys);
}

TEST(utf_16_is_refused) {
    char text[] = "\xff\xfeo\0p\0";
    Words keys = {0};
    assert_false(parse_key_file((Bytes){text, sizeof text - 1}, &keys));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_keys_are_kept), cmocka_unit_test(utf_16_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
