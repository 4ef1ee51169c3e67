/* The miss log's file: shared, edited, damaged and out of reach. The linker routes libkiln's writes and its waits for
 * the lock through the wrappers here. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "logs.h"

#define FIRST "- {op: shade, m: 1, n: 3}"
#define SECOND "- {op: shade, m: 2, n: 3}"

static size_t bytes_until_failure; /* of the next write; 0 for no failure */
static bool dies_of_failure, skips_waits;
static int skipped_waits;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
ssize_t __real_write(int file, const void *bytes, size_t count),
    __wrap_write(int file, const void *bytes, size_t count);
int __real_nanosleep(const struct timespec *time, struct timespec *left);
int __wrap_nanosleep(const struct timespec *time, struct timespec *left);

ssize_t __wrap_write(int file, const void *bytes, size_t count) {
    if (!bytes_until_failure)
        return __real_write(file, bytes, count);
    ssize_t written = __real_write(file, bytes, bytes_until_failure);
    bytes_until_failure = 0;
    if (dies_of_failure)
        raise(SIGKILL);
    return written;
}

int __wrap_nanosleep(const struct timespec *time, struct timespec *left) {
    if (!skips_waits)
        return __real_nanosleep(time, left);
    skipped_waits++;
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* A run of a program that misses with m from 1 to `last`. */
static void run_program(int last) {
    build_full_pack();
    for (int m = 1; m <= last; m++)
        assert_ok(ask(finish_pack(), m, 3));
}

static int status_of(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

/* ---- Sharing ---- */

enum { PROCESSES = 3, PACKS = 2, THREADS = 4, SHARED_KEYS = 150 };

static kiln_pack *packs[PACKS];
static atomic_int next_thread;

static void *miss_shared_keys(void *failure) {
    int thread = next_thread++;
    for (int i = 0; i < SHARED_KEYS; i++)
        if (ask(packs[thread % PACKS], (i + 37 * thread) % SHARED_KEYS, 5) != KILN_OK)
            return failure;
    return NULL;
}

static bool run_threads(void) {
    pthread_t threads[THREADS];
    void *failure = NULL;
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, miss_shared_keys, threads))
            return false;
    for (int i = 0; i < THREADS && !failure; i++)
        pthread_join(threads[i], &failure);
    return !failure;
}

static void run_processes(void) {
    pid_t children[PROCESSES];
    build_full_pack();
    for (int i = 0; i < PACKS; i++)
        packs[i] = open_pack();
    for (int i = 0; i < PROCESSES; i++)
        if ((children[i] = fork()) == 0)
            _exit(!run_threads());
    for (int i = 0; i < PROCESSES; i++)
        assert_int_equal(status_of(children[i]), 0);
    for (int i = 0; i < PACKS; i++)
        kiln_close(packs[i]);
}

static void processes_packs_and_threads_write_each_key_once(void **state) {
    (void)state;
    run_processes();
    const char *text = text_of(MISSES);
    assert_ptr_equal(strstr(text, "# Kiln miss log"), text);
    assert_int_equal(count_of(text, "\n"), 2 + SHARED_KEYS);
    for (int m = 0; m < SHARED_KEYS; m++) {
        char line[64];
        snprintf(line, sizeof line, "\n- {op: shade, m: %d, n: 5}\n", m);
        assert_int_equal(count_of(text, line), 1);
    }
}

static void the_limit_holds_for_the_file(void **state) {
    (void)state;
    FILE *file = fopen(MISSES, "w");
    for (int m = 0; m < 4090; m++)
        fprintf(file, "- {op: other, m: %d}\n", m);
    fclose(file);
    run_processes();
    const char *text = text_of(MISSES);
    assert_int_equal(count_of(text, "- {op: "), 4096);
    assert_string_equal(strchr(text, '#'), "# The log is full: it takes 4096 keys.\n");
    assert_non_null(strstr(text_of(LOG), MISSES " is full"));
}

static void a_lock_that_is_never_released_is_waited_for_once(void **state) {
    (void)state;
    int file = open(MISSES, O_CREAT | O_RDWR, 0600);
    assert_int_equal(flock(file, LOCK_EX), 0);
    skips_waits = true;
    run_program(1);
    int waits = skipped_waits;
    assert_ok(ask(finish_pack(), 3, 3));
    skips_waits = false;
    assert_true(waits > 0 && skipped_waits == waits);
    assert_int_equal(count_of(text_of(LOG), "cannot lock"), 2);
    close(file);
    assert_ok(ask(finish_pack(), 2, 3));
    assert_string_equal(strstr(text_of(MISSES), "- "), SECOND "\n");
}

/* ---- What the file holds ---- */

static void an_edited_log_gains_only_what_it_lacks(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {FIRST "\n", SECOND "\n"},
        {FIRST, "\n" SECOND "\n"},
        {"\xef\xbb\xbf" FIRST "\r\n\r\n", SECOND "\n"},
        {"# mine\n---\n" FIRST "  # seen on Monday\n  # no newline", "\n" SECOND "\n"},
        {"# " FIRST "\n", SECOND "\n"},
        {"- op: other\n  m: {max: 4}\n" SECOND "\n", FIRST "\n"},
        {"- {op: shade, m: 1, n: 33}\n", FIRST "\n" SECOND "\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char expected[256];
        snprintf(expected, sizeof expected, "%s%s", cases[i][0], cases[i][1]);
        write_text(MISSES, cases[i][0]);
        run_program(2);
        assert_string_equal(text_of(MISSES), expected);
    }
}

static void a_log_that_is_removed_or_emptied_starts_again(void **state) {
    (void)state;
    run_program(1);
    assert_int_equal(remove(MISSES), 0);
    assert_ok(ask(finish_pack(), 2, 3));
    assert_non_null(strstr(text_of(MISSES), "`include:` in the manifest.\n" SECOND "\n"));
    write_text(MISSES, "");
    assert_ok(ask(finish_pack(), 3, 3));
    assert_non_null(strstr(text_of(MISSES), "`include:` in the manifest.\n- {op: shade, m: 3, n: 3}\n"));
}

static void another_kind_of_file_is_left_alone(void **state) {
    (void)state;
    static const char *const others[] = {"kernels:\n- {op: other}\n", "  - {op: indented}\n",
                                         "# To do\n- milk\n",         "[]\n",
                                         "- {op: ended}\n...\n",      "\xff\xfe#"};
    enum { COUNT = sizeof others / sizeof *others };
    for (size_t i = 0; i < COUNT; i++) {
        write_text(MISSES, others[i]);
        run_program(1);
        assert_string_equal(text_of(MISSES), others[i]);
    }
    write_text(MISSES, "");
    assert_int_equal(truncate(MISSES, 100), 0);
    run_program(1);
    assert_int_equal(count_of(text_of(LOG), "is left alone"), COUNT + 1);
}

static void a_pipe_is_not_waited_for(void **state) {
    (void)state;
    assert_int_equal(mkfifo(MISSES, 0600), 0);
    run_program(1);
    assert_non_null(strstr(text_of(LOG), "not a regular file"));
    setenv("KILN_LOG", MISSES, 1);
    run_program(1);
}

/* ---- Failures ---- */

static void a_full_disk_leaves_no_part_of_a_line(void **state) {
    (void)state;
    run_program(1);
    unsetenv("KILN_LOG");
    bytes_until_failure = 10;
    run_program(2);
    assert_int_equal(bytes_until_failure, 0);
    assert_string_equal(strstr(text_of(MISSES), "- "), FIRST "\n");
}

static void a_limit_on_file_sizes_raises_no_signal(void **state) {
    (void)state;
    write_text(MISSES, FIRST "\n");
    build_full_pack();
    pid_t child = fork();
    if (child == 0)
        _exit(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) || ask(finish_pack(), 2, 3));
    assert_int_equal(status_of(child), 0);
    assert_string_equal(text_of(MISSES), FIRST "\n");
}

static void the_next_writer_mends_what_a_killed_one_left(void **state) {
    (void)state;
    unsetenv("KILN_LOG");
    for (size_t bytes = 1; bytes < strlen(SECOND); bytes++) {
        write_text(MISSES, FIRST "\n");
        build_full_pack();
        pid_t child = fork();
        if (child == 0) {
            bytes_until_failure = bytes;
            dies_of_failure = true;
            _exit(ask(finish_pack(), 7, 3));
        }
        assert_true(WIFSIGNALED(status_of(child)));
        assert_int_equal(strlen(text_of(MISSES)), strlen(FIRST "\n") + bytes);
        run_program(2);
        assert_string_equal(text_of(MISSES), FIRST "\n" SECOND "\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {LOG_TEST(processes_packs_and_threads_write_each_key_once),
                                       LOG_TEST(the_limit_holds_for_the_file),
                                       LOG_TEST(a_lock_that_is_never_released_is_waited_for_once),
                                       LOG_TEST(an_edited_log_gains_only_what_it_lacks),
                                       LOG_TEST(a_log_that_is_removed_or_emptied_starts_again),
                                       LOG_TEST(another_kind_of_file_is_left_alone),
                                       LOG_TEST(a_pipe_is_not_waited_for),
                                       LOG_TEST(a_full_disk_leaves_no_part_of_a_line),
                                       LOG_TEST(a_limit_on_file_sizes_raises_no_signal),
                                       LOG_TEST(the_next_writer_mends_what_a_killed_one_left)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
