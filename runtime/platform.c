#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for secure_getenv */
#include "platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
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

#include "message.h"

static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

void kiln_lock(void) { pthread_mutex_lock(&loading); }

void kiln_unlock(void) { pthread_mutex_unlock(&loading); }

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

/* ---- Reading ---- */

static kiln_status cannot_read(const char *path) {
    return KILN_FAIL(KILN_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
}

static kiln_status read_open_file(int file, const char *path, uint64_t most_bytes, void **bytes, size_t *count) {
    struct stat facts;
    if (fstat(file, &facts))
        return cannot_read(path);
    if (!S_ISREG(facts.st_mode))
        return KILN_FAIL(KILN_ERROR_FILE, "cannot read %s: it is not a regular file", path);
    if ((uint64_t)facts.st_size > most_bytes)
        return KILN_FAIL(KILN_ERROR_PACK, "%s is over the limit of %" PRIu64 " bytes", path, most_bytes);
    size_t size = (size_t)facts.st_size;
    char *content = kiln_allocate_to_fill(size + 1);
    if (!content)
        return KILN_FAIL(KILN_ERROR_MEMORY, "no memory for the %zu bytes of %s", size, path);
    for (*count = 0; *count < size;) {
        ssize_t got = read(file, content + *count, size - *count);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR) {
            kiln_status status = cannot_read(path);
            free(content);
            return status;
        }
        *count += got > 0 ? (size_t)got : 0;
    }
    content[*count] = '\0';
    *bytes = content;
    return KILN_OK;
}

kiln_status kiln_read_file(const char *path, uint64_t most_bytes, void **bytes, size_t *count) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a pipe must not wait for a writer */
    if (file < 0)
        return cannot_read(path);
    kiln_status status = read_open_file(file, path, most_bytes, bytes, count);
    close(file);
    return status;
}

/* ---- Appending ---- */

enum { APPENDING = O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, FOR_ALL_THAT_UMASK_ALLOWS = 0666 };

static kiln_status cannot_write(const char *path) {
    return KILN_FAIL(KILN_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
}

static bool append(int file, const char *text, size_t length) {
    struct stat facts;
    struct rlimit limit;
    if (!fstat(file, &facts) && !getrlimit(RLIMIT_FSIZE, &limit) && (rlim_t)facts.st_size + length > limit.rlim_cur) {
        errno = EFBIG; /* to try would raise SIGXFSZ */
        return false;
    }
    errno = ENOSPC; /* a short write sets none */
    return write(file, text, length) == (ssize_t)length;
}

void kiln_append_to_file(const char *path, const char *text, size_t length) {
    int file = path ? open(path, O_WRONLY | APPENDING, FOR_ALL_THAT_UMASK_ALLOWS) : STDERR_FILENO;
    if (file < 0)
        return;
    append(file, text, length);
    if (path)
        close(file);
}

/* flock, unlike fcntl's locks, also holds against this process's other threads. It is polled because a process that is
 * stopped while it holds the lock must not stop all others. */
static bool take_lock(int file, int milliseconds) {
    while (flock(file, LOCK_EX | LOCK_NB)) {
        if (errno != EWOULDBLOCK || milliseconds-- == 0)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

kiln_status kiln_lock_file(const char *path, uint64_t most_bytes, atomic_bool *was_locked_out, kiln_locked_file *file) {
    enum { PATIENCE_IN_MILLISECONDS = 5000 };
    *file = (kiln_locked_file){path, open(path, O_RDWR | APPENDING, FOR_ALL_THAT_UMASK_ALLOWS), NULL, 0};
    if (file->handle < 0)
        return cannot_write(path);
    bool is_locked = take_lock(file->handle, *was_locked_out ? 0 : PATIENCE_IN_MILLISECONDS);
    *was_locked_out = !is_locked;
    if (!is_locked)
        return KILN_FAIL(KILN_ERROR_FILE, "cannot lock %s: %s", path, strerror(errno));
    void *text = NULL;
    kiln_status status = read_open_file(file->handle, path, most_bytes, &text, &file->length);
    file->text = text;
    return status;
}

void kiln_unlock_file(kiln_locked_file *file) {
    if (file->handle < 0)
        return;
    flock(file->handle, LOCK_UN); /* closing is not enough if another thread has forked meanwhile */
    close(file->handle);
    free(file->text);
}

kiln_status kiln_replace_end(const kiln_locked_file *file, size_t kept, const char *text, size_t length) {
    if ((kept == file->length || !ftruncate(file->handle, (off_t)kept)) && append(file->handle, text, length))
        return KILN_OK;
    kiln_status status = cannot_write(file->path);
    return ftruncate(file->handle, (off_t)kept) ? cannot_write(file->path) : status;
}

/* ---- The driver ---- */

kiln_status kiln_open_driver_library(void **library) {
    const char *emulator = kiln_setting("KILN_EMULATOR");
    *library = dlopen(emulator ? emulator : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!*library)
        return KILN_FAIL(KILN_ERROR_NO_GPU, "there is no %s: %s", emulator ? "emulator" : "NVIDIA driver", dlerror());
    return KILN_OK;
}

void *kiln_find_symbol(void *library, const char *name) { return dlsym(library, name); }
