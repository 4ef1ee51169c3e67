/* Which lookups reach the callback and the logs, and what that costs. The linker routes libkiln's allocations, locks
 * and opening of files through the wrappers here. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "logs.h"

static atomic_int costly_calls;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes), *__wrap_calloc(size_t count, size_t bytes);
int __real_open(const char *path, int flags, int mode), __wrap_open(const char *path, int flags, int mode);
int __real_pthread_mutex_lock(pthread_mutex_t *mutex), __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);

void *__wrap_malloc(size_t bytes) {
    costly_calls++;
    return __real_malloc(bytes);
}
void *__wrap_calloc(size_t count, size_t bytes) {
    costly_calls++;
    return __real_calloc(count, bytes);
}
int __wrap_open(const char *path, int flags, int mode) {
    costly_calls++;
    return __real_open(path, flags, mode);
}
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    costly_calls++;
    return __real_pthread_mutex_lock(mutex);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    char text[1024];
} Heard;

static void write_down(const kiln_miss *miss, void *user) {
    Heard *heard = user;
    size_t length = strlen(heard->text);
    snprintf(heard->text + length, sizeof heard->text - length, "%s by %s; ", miss->key,
             miss->variant ? miss->variant : "nothing");
}

static void count_call(const kiln_miss *miss, void *user) {
    (void)miss;
    ++*(atomic_int *)user;
}

static void build_pack_without_general_variant(void) {
    begin_shade();
    add_variant("narrow", "90");
    fix_field(N, 64);
}

static void every_kind_of_lookup_tells_of_a_valid_miss_once(void **state) {
    (void)state;
    Heard heard = {""};
    kiln_plan_storage storage;
    kiln_plan *plan;
    build_full_pack();
    assert_ok(kiln_set_miss_callback(finish_pack(), write_down, &heard));
    for (int turn = 0; turn < 2; turn++) {
        look_up("SHADE n=3 m=1 dtype=half stride=3");
        assert_ok(ask(finish_pack(), 2, 3));
        assert_ok(kiln_lookup_named(finish_pack(), "shade", (int64_t[]){0, FANCY, 0, 3, 4}, 5, &storage, &plan));
        look_up("shade m=2 n=3");
        look_up("shade m=2 n=64");
        assert_int_equal(ask(finish_pack(), 2, 0), KILN_ERROR_KEY);
    }
    assert_string_equal(heard.text, "shade dtype=f16 m=1 n=3 by general; shade m=2 n=3 by general; "
                                    "shade mode=fancy m=0 n=3 stride=4 by general; ");
    assert_string_equal(strstr(text_of(MISSES), "\n- "), "\n- {op: shade, dtype: f16, m: 1, n: 3}\n"
                                                         "- {op: shade, m: 2, n: 3}\n"
                                                         "- {op: shade, mode: Fancy, m: 0, n: 3, stride: 4}\n");
    assert_string_equal(text_of(LOG), "kiln: miss: shade dtype=f16 m=1 n=3: general\n"
                                      "kiln: miss: shade m=2 n=3: general\n"
                                      "kiln: miss: shade mode=fancy m=0 n=3 stride=4: general\n"
                                      "kiln: hit: shade m=2 n=64: tiled, fallback general\n");
}

static void a_key_that_nothing_answers_is_a_miss(void **state) {
    (void)state;
    Heard heard = {""};
    build_pack_without_general_variant();
    assert_ok(kiln_set_miss_callback(finish_pack(), write_down, &heard));
    for (int turn = 0; turn < 2; turn++)
        assert_fails(ask(finish_pack(), 2, 3), KILN_ERROR_NOT_FOUND, "n=3 is not 64");
    assert_string_equal(heard.text, "shade m=2 n=3 by nothing; ");
    assert_int_equal(count_of(text_of(MISSES), "- {op: shade, m: 2, n: 3}\n"), 1);
    assert_int_equal(count_of(text_of(LOG), "\n"), 1);
    assert_non_null(strstr(text_of(LOG), "kiln: miss: shade m=2 n=3: no variant serves"));
    assert_non_null(strstr(text_of(LOG), "narrow (sm_90): n=3 is not 64\n"));
}

static void a_key_may_hit_on_one_device_and_miss_on_another(void **state) {
    (void)state;
    build_pack_without_general_variant();
    stand_in.sm[1] = 75;
    assert_ok(ask(finish_pack(), 2, 64));
    assert_ok(kiln_use_device(1));
    assert_int_equal(ask(finish_pack(), 2, 64), KILN_ERROR_NOT_FOUND);
    assert_int_equal(count_of(text_of(LOG), ": shade m=2 n=64: "), 2);
    assert_int_equal(count_of(text_of(MISSES), "- {op: shade, m: 2, n: 64}\n"), 1);
}

static void a_plan_for_a_measurement_is_no_miss(void **state) {
    (void)state;
    kiln_key key;
    kiln_plan *plan;
    build_full_pack();
    assert_ok(kiln_parse_key(finish_pack(), "shade m=2 n=3", &key));
    assert_ok(kiln_plan_key(finish_pack(), &key, &plan));
    assert_string_equal(variant_of(plan), "general");
    assert_string_equal(text_of(MISSES), "");
    kiln_plan_free(plan);
}

static void a_late_callback_hears_of_remembered_keys(void **state) {
    (void)state;
    Heard first = {""}, second = {""};
    unsetenv("KILN_LOG");
    unsetenv("KILN_MISS_LOG");
    build_full_pack();
    assert_ok(ask(finish_pack(), 1, 3));
    assert_ok(kiln_set_miss_callback(finish_pack(), write_down, &first));
    assert_ok(ask(finish_pack(), 1, 3));
    assert_ok(kiln_set_miss_callback(finish_pack(), write_down, &second));
    assert_ok(ask(finish_pack(), 1, 3));
    assert_ok(kiln_set_miss_callback(finish_pack(), NULL, NULL));
    assert_ok(ask(finish_pack(), 2, 3));
    assert_string_equal(first.text, "shade m=1 n=3 by general; ");
    assert_string_equal(second.text, first.text);
    assert_fails(kiln_set_miss_callback(NULL, write_down, NULL), KILN_ERROR_USAGE, "null pointer");
}

static void meddle(const kiln_miss *miss, void *user) {
    ++*(int *)user;
    assert_int_equal(try_look_up(miss->key), KILN_ERROR_NOT_FOUND);
    look_up("shade m=1 n=64");
    assert_int_equal(try_look_up("nonsense"), KILN_ERROR_KEY);
    errno = EDOM;
}

static void errno_and_the_last_error_survive(void **state) {
    (void)state;
    int calls = 0;
    setenv("KILN_MISS_LOG", "nowhere/" MISSES, 1);
    build_pack_without_general_variant();
    assert_ok(kiln_set_miss_callback(finish_pack(), meddle, &calls));
    look_up("shade m=9 n=64");
    errno = ERANGE;
    assert_fails(ask(finish_pack(), 2, 3), KILN_ERROR_NOT_FOUND, "shade m=2 n=3: no variant serves");
    assert_int_equal(errno, ERANGE);
    assert_int_equal(calls, 1);
    assert_ok(ask(finish_pack(), 3, 64));
    assert_true(error_has("shade m=2 n=3: no variant serves"));
    assert_non_null(strstr(text_of(LOG), "nowhere/" MISSES ": No such file"));
}

static void *ask_for_too_many_keys(void *failure) {
    for (int m = 1; m <= KILN_MAX_MISSES + 100; m++)
        if (ask(finish_pack(), m, 3) != KILN_OK)
            return failure;
    return NULL;
}

static void threads_tell_of_each_key_once_up_to_the_limit(void **state) {
    (void)state;
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    atomic_int calls = 0;
    setenv("KILN_MISS_LOG", "nowhere/" MISSES, 1);
    build_full_pack();
    assert_ok(kiln_set_miss_callback(finish_pack(), count_call, &calls));
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, ask_for_too_many_keys, threads), 0);
    for (int i = 0; i < THREADS; i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    assert_int_equal(calls, 4096);
    assert_int_equal(count_of(text_of(LOG), "kiln: miss: "), 4096);
    assert_int_equal(count_of(text_of(LOG), "kiln: miss: shade m=2000 n=3: general\n"), 1);
    assert_int_equal(count_of(text_of(LOG), "no more of this pack's keys"), 1);

    costly_calls = 0;
    assert_null(ask_for_too_many_keys(threads));
    assert_int_equal(costly_calls, 0);
}

static void a_known_miss_costs_no_allocation_lock_or_file(void **state) {
    (void)state;
    build_pack_without_general_variant();
    assert_ok(ask(finish_pack(), 1, 64));
    for (int turn = 0; turn < 2; turn++) {
        costly_calls = 0;
        assert_int_equal(ask(finish_pack(), 2, 3), KILN_ERROR_NOT_FOUND);
        assert_int_equal(costly_calls > 0, turn == 0);
    }
}

static void the_logs_stay_where_they_were_when_the_pack_was_opened(void **state) {
    (void)state;
    char folder[256];
    build_full_pack();
    finish_pack();
    assert_true(getcwd(folder, sizeof folder) && chdir("/proc") == 0);
    assert_ok(ask(finish_pack(), 2, 3));
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(count_of(text_of(MISSES), "m: 2, n: 3"), 1);
    assert_int_equal(count_of(text_of(LOG), "m=2 n=3"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {LOG_TEST(every_kind_of_lookup_tells_of_a_valid_miss_once),
                                       LOG_TEST(a_key_that_nothing_answers_is_a_miss),
                                       LOG_TEST(a_key_may_hit_on_one_device_and_miss_on_another),
                                       LOG_TEST(a_plan_for_a_measurement_is_no_miss),
                                       LOG_TEST(a_late_callback_hears_of_remembered_keys),
                                       LOG_TEST(errno_and_the_last_error_survive),
                                       LOG_TEST(threads_tell_of_each_key_once_up_to_the_limit),
                                       LOG_TEST(a_known_miss_costs_no_allocation_lock_or_file),
                                       LOG_TEST(the_logs_stay_where_they_were_when_the_pack_was_opened)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
