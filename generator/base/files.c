#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static Inputs inputs;

/* ---- Paths ---- */

const char *join_path(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (path[0] == '/' || length == 0 || (strcmp(folder, ".") == 0 && path[0]))
        return path;
    return format("%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", path);
}

/* Where the last name of the path starts and ends. Slashes after it do not count. */
static size_t find_last_name(const char *path, size_t *end) {
    for (*end = strlen(path); *end > 1 && path[*end - 1] == '/';)
        --*end;
    size_t start = *end;
    while (start > 0 && path[start - 1] != '/')
        start--;
    return start;
}

const char *folder_of(const char *path) {
    size_t end, start = find_last_name(path, &end);
    return start == 0 ? "." : copy_text(path, start > 1 ? start - 1 : 1);
}

const char *base_name(const char *path) {
    size_t end, start = find_last_name(path, &end);
    return copy_text(path + start, end - start);
}

static const char *follow_links(const char *path) {
    char *found = realpath(path, NULL);
    const char *copy = found ? format("%s", found) : NULL;
    free(found);
    return copy;
}

const char *absolute_path(const char *path) {
    const char *here = follow_links(".");
    return here ? join_path(here, path) : path;
}

const char *real_path(const char *path) {
    const char *found = follow_links(path);
    return found ? found : absolute_path(path);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* ---- Reading ---- */

/* Stops soon after `most_bytes`, because a device or a pipe may never end. */
static bool read_up_to(const char *path, size_t most_bytes, Text *content) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    *content = (Text){0};
    char piece[1 << 16];
    size_t count;
    do {
        count = fread(piece, 1, sizeof piece, file);
        append_bytes(content, piece, count);
    } while (count == sizeof piece && content->length <= most_bytes);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return error == 0;
}

bool read_file(const char *path, Text *content) { return read_up_to(path, SIZE_MAX, content); }

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool list_folder(const char *path, bool with_hidden, Strings *names) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' || (with_hidden && !has_word(WORDS(".", ".."), entry->d_name)))
            PUSH(*names, format("%s", entry->d_name));
    closedir(folder);
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    return true;
}

Strings names_in(const char *folder) {
    Strings names = {0};
    list_folder(folder, true, &names);
    return names;
}

/* ---- Encodings ---- */

static void append_utf8(Text *text, uint32_t point) {
    static const unsigned char first_bits[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    unsigned char bytes[4] = {(unsigned char)(first_bits[more] | point >> 6 * more)};
    for (unsigned i = 1; i <= more; i++)
        bytes[i] = (unsigned char)(0x80 | (point >> 6 * (more - i) & 0x3f));
    append_bytes(text, bytes, more + 1);
}

static Text from_utf16(Text saved, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)saved.data;
    Text text = {0};
    uint32_t previous = 0;
    for (size_t i = 0; i + 1 < saved.length; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + !big_endian] << 8 | bytes[i + big_endian];
        if (unit >> 10 == 0x37 && previous >> 10 == 0x36) /* a pair of surrogates, with ten bits each */
            append_utf8(&text, 0x10000 + ((previous & 0x3ff) << 10 | (unit & 0x3ff)));
        else if (unit >> 10 != 0x36)
            append_utf8(&text, unit);
        previous = unit;
    }
    return text;
}

/* UTF-16 is known by its byte order mark, or by the zero byte in its first character. */
static Text as_utf8(Text saved) {
    if (saved.length < 2)
        return saved;
    const char *start = saved.data;
    if (memcmp(start, "\xff\xfe", 2) == 0 || (start[0] && !start[1]))
        return from_utf16(saved, false);
    if (memcmp(start, "\xfe\xff", 2) == 0 || (!start[0] && start[1]))
        return from_utf16(saved, true);
    return saved;
}

Text plain_text(Text saved) {
    Text decoded = as_utf8(saved);
    Text plain = {.data = allocate(decoded.length + 1), .capacity = decoded.length + 1};
    size_t start = decoded.length >= 3 && memcmp(decoded.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t i = start; i < decoded.length; i++)
        if (decoded.data[i] != '\r')
            plain.data[plain.length++] = decoded.data[i];
        else if (i + 1 == decoded.length || decoded.data[i + 1] != '\n')
            plain.data[plain.length++] = '\n';
    return plain;
}

/* ---- Inputs ---- */

/* The low bit is set, because 0 means absent. */
static uint64_t hash_content(Text content) { return XXH3_64bits(content.data, content.length) | 1; }

static uint64_t hash_names(Strings names) {
    Text joined = {0};
    append(&joined, "/");
    for (size_t i = 0; i < names.count; i++)
        append(&joined, "%s/", names.items[i]);
    return hash_content(joined);
}

uint64_t hash_path(const char *path) {
    Text content = {0};
    Strings names = {0};
    if (is_file(path))
        return read_file(path, &content) ? hash_content(content) : 0;
    return list_folder(path, false, &names) ? hash_names(names) : 0;
}

/* The first hash stands: if a file changes while kilnc runs, the next build must not take it for unchanged. */
static void record_input(const char *path, uint64_t hash) {
    for (size_t i = 0; i < inputs.count; i++)
        if (strcmp(inputs.items[i].path, path) == 0)
            return;
    PUSH(inputs, (Input){format("%s", path), hash});
}

Inputs recorded_inputs(void) { return inputs; }

const char *find_edited_input(void) {
    for (const Input *input = inputs.items; input != inputs.items + inputs.count; input++)
        if (is_file(input->path) && hash_path(input->path) != input->hash)
            return input->path;
    return NULL;
}

Text read_input(const char *path, size_t most_bytes, Place wanted_at) {
    Text content = {0};
    if (!read_up_to(path, most_bytes, &content))
        fail(wanted_at, "cannot read '%s': %s", path, strerror(errno));
    if (content.length > most_bytes)
        fail(wanted_at, "'%s' is larger than the limit of %g MiB", path, (double)most_bytes / (1 << 20));
    record_input(path, hash_content(content));
    return content;
}

Strings list_input_folder(const char *path, Place wanted_at) {
    Strings names = {0};
    if (!list_folder(path, false, &names))
        fail(wanted_at, "cannot read the folder '%s': %s", path, strerror(errno));
    record_input(path, hash_names(names));
    return names;
}

uint64_t hash_input(const char *path) {
    uint64_t hash = hash_path(path);
    record_input(path, hash);
    return hash;
}

bool input_exists(const char *path) {
    hash_input(path);
    return access(path, F_OK) == 0;
}

/* ---- Writing ---- */

/* Returns the first that cannot be made, with errno, or null. */
static const char *try_making_folders(const char *path) {
    if (is_folder(path))
        return NULL;
    const char *parent = folder_of(path), *missing = strlen(parent) < strlen(path) ? try_making_folders(parent) : NULL;
    if (missing || mkdir(path, 0777) == 0)
        return missing;
    int error = errno == EEXIST ? ENOTDIR : errno;
    missing = is_folder(path) ? NULL : path; /* another build may have been quicker */
    errno = error;
    return missing;
}

void make_folders(const char *path) {
    const char *missing = try_making_folders(path);
    if (missing)
        fail(NOWHERE, "cannot make the folder '%s': %s", missing, strerror(errno));
}

static bool has_content(const char *path, const void *bytes, size_t count) {
    struct stat status;
    Text content = {0};
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size == count &&
           read_file(path, &content) && content.length == count && (!count || !memcmp(content.data, bytes, count));
}

static bool write_bytes(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool complete = count == 0 || fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && complete;
}

/* Machines that share a folder may have processes with the same number. */
static const char *temporary_beside(const char *path) {
    uint64_t number = (uint64_t)getpid();
    (void)!getrandom(&number, sizeof number, GRND_NONBLOCK);
    return join_path(folder_of(path), format(".kilnc-%" PRIx64 ".partial", number));
}

bool try_writing(const char *path, const void *bytes, size_t count) {
    if (has_content(path, bytes, count))
        return true;
    if (try_making_folders(folder_of(path)))
        return false;
    const char *temporary = temporary_beside(path);
    if (write_bytes(temporary, bytes, count) && rename(temporary, path) == 0)
        return true;
    int error = errno;
    unlink(temporary);
    errno = error;
    return false;
}

void write_file(const char *path, const void *bytes, size_t count) {
    make_folders(folder_of(path));
    if (!try_writing(path, bytes, count))
        fail(NOWHERE, "cannot write '%s': %s", path, strerror(errno));
}
