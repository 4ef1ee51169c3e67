#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for secure_getenv */
#include "platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"

static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

void kiln_lock(void) { pthread_mutex_lock(&loading); }

void kiln_unlock(void) { pthread_mutex_unlock(&loading); }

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
    char *content = malloc(size + 1);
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

kiln_status kiln_open_driver_library(void **library) {
    const char *emulator = secure_getenv("KILN_EMULATOR");
    bool emulates = emulator && *emulator;
    *library = dlopen(emulates ? emulator : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!*library)
        return KILN_FAIL(KILN_ERROR_NO_GPU, "there is no %s: %s", emulates ? "emulator" : "NVIDIA driver", dlerror());
    return KILN_OK;
}

void *kiln_find_symbol(void *library, const char *name) { return dlsym(library, name); }
