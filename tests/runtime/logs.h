/* For the tests of the logs and the callback. Each runs in a scratch folder, with both logs turned on. */
#ifndef LOGS_H
#define LOGS_H

#include "fixture.h"

#define MISSES "misses.yaml"
#define LOG "log.txt"

int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define LOG_TEST(function) cmocka_unit_test_setup_teardown(function, enter_scratch_folder, leave_scratch_folder)

/* A numeric lookup, which any thread may make. In the full pack, n=64 is a hit and any other n a miss. */
kiln_status ask(kiln_pack *pack, int64_t m, int64_t n);

/* "" if there is no such file. It lasts until the next call. */
const char *text_of(const char *path);
void write_text(const char *path, const char *text);
int count_of(const char *text, const char *part);

#endif
