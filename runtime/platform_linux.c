/* platform.h for Linux. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for secure_getenv */
#endif
#include "platform.h"

#ifdef __linux__
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* ---- Threads ---- */

static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

void kiln_lock(void) { pthread_mutex_lock(&loading); }

void kiln_unlock(void) { pthread_mutex_unlock(&loading); }

kiln_error *kiln_thread_error(void) {
    static _Thread_local kiln_error error;
    return &error;
}

/* ---- Settings and paths ---- */

const char *kiln_setting(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

char *kiln_absolute_path(const char *path) {
    char folder[PATH_MAX];
    bool is_relative = path[0] != '/' && getcwd(folder, sizeof folder);
    size_t size = sizeof folder + strlen(path) + 1;
    char *absolute = malloc(size);
    if (absolute)
        snprintf(absolute, size, "%s%s%s", is_relative ? folder : "", is_relative ? "/" : "", path);
    return absolute;
}

/* ---- Memory ---- */

/* Getting fresh pages takes several times as long as filling them. All at once is twice as fast as one by one, and a
 * huge page costs what a quarter of it would in small ones. A kernel that lacks either just refuses the advice. */
void *kiln_allocate_to_fill(size_t bytes) {
    enum { POPULATE_WRITE = 23, LARGEST_SMALL_PAGE = 1 << 16, HUGE_PAGE = 1 << 21 };
    if (bytes < LARGEST_SMALL_PAGE)
        return malloc(bytes);
    size_t in_huge_pages = (bytes + HUGE_PAGE - HUGE_PAGE / 4) / HUGE_PAGE * HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, in_huge_pages ? HUGE_PAGE : LARGEST_SMALL_PAGE,
                       in_huge_pages > bytes ? in_huge_pages : bytes))
        return NULL;
    madvise(memory, in_huge_pages, MADV_HUGEPAGE);
    madvise(memory, bytes, POPULATE_WRITE);
    return memory;
}

/* ---- Files ---- */

kiln_status kiln_file_failure(const char *start, const char *path) {
    return KILN_FAIL(KILN_ERROR_FILE, "%s %s: %s", start, path, strerror(errno));
}

int kiln_open_file(const char *path, kiln_file_use use) {
    enum { FOR_ALL_THAT_UMASK_ALLOWS = 0666 };
    int flags = O_CLOEXEC | O_NOCTTY | O_NONBLOCK; /* opening a pipe must not wait for its other end */
    if (use != KILN_TO_READ)
        flags |= O_APPEND | O_CREAT | (use == KILN_TO_EDIT ? O_RDWR : O_WRONLY);
    return open(path, flags, FOR_ALL_THAT_UMASK_ALLOWS);
}

int kiln_standard_error(void) { return STDERR_FILENO; }

void kiln_close_file(int file) { close(file); }

bool kiln_measure_file(int file, bool *is_regular, uint64_t *bytes) {
    struct stat facts;
    if (fstat(file, &facts))
        return false;
    *is_regular = S_ISREG(facts.st_mode);
    *bytes = (uint64_t)facts.st_size;
    return true;
}

int64_t kiln_read_some(int file, void *bytes, size_t count) {
    ssize_t got;
    do
        got = read(file, bytes, count);
    while (got < 0 && errno == EINTR);
    return got;
}

bool kiln_write_at_end(int file, const char *text, size_t length) {
    struct stat facts;
    struct rlimit limit;
    if (!fstat(file, &facts) && !getrlimit(RLIMIT_FSIZE, &limit) && (rlim_t)facts.st_size + length > limit.rlim_cur) {
        errno = EFBIG; /* to try would raise SIGXFSZ */
        return false;
    }
    errno = ENOSPC; /* a short write sets none */
    return write(file, text, length) == (ssize_t)length;
}

bool kiln_cut_file(int file, size_t length) { return ftruncate(file, (off_t)length) == 0; }

/* fcntl's locks would not hold against other threads. */
bool kiln_take_file_lock(int file, int milliseconds) {
    while (flock(file, LOCK_EX | LOCK_NB)) {
        if (errno != EWOULDBLOCK || milliseconds-- == 0)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

void kiln_release_file_lock(int file) { flock(file, LOCK_UN); }

/* ---- The driver ---- */

kiln_status kiln_open_driver_library(void **library) {
    const char *emulator = kiln_setting("KILN_EMULATOR");
    *library = dlopen(emulator ? emulator : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!*library)
        return KILN_FAIL(KILN_ERROR_NO_GPU, "there is no %s: %s", emulator ? "emulator" : "NVIDIA driver", dlerror());
    return KILN_OK;
}

void *kiln_find_symbol(void *library, const char *name) { return dlsym(library, name); }
#endif
