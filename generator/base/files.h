/* Reading and writing whole files. Whatever is read as an input is remembered, so that the next build can tell that
 * nothing has changed. */
#ifndef KILNC_FILES_H
#define KILNC_FILES_H

#include <stdbool.h>
#include <stdint.h>

#include "report.h"

/* A file or folder on which the build depends, and the hash of its content or its sorted names; 0 if it is absent. */
typedef struct {
    const char *path;
    uint64_t hash;
} Input;
typedef LIST(Input) Inputs;

/* These record their path as an input. A failure is reported at `wanted_at`. */
Text read_input(const char *path, size_t most_bytes, Place wanted_at);
Strings list_input_folder(const char *path, Place wanted_at); /* sorted names, without hidden ones */
bool input_exists(const char *path);
uint64_t hash_input(const char *path);

Inputs recorded_inputs(void);
const char *find_edited_input(void);  /* a file that is no longer as it was recorded, or null */
uint64_t hash_path(const char *path); /* what an Input would hold now */

bool read_file(const char *path, Text *content); /* false, with errno, if it cannot be read */
Strings names_in(const char *folder);            /* sorted, hidden ones too; none if it cannot be read */

/* A text file as editors and spreadsheets save it, turned into UTF-8 with no byte order mark and \n for line ends. */
Text plain_text(Text saved);

/* Makes the folders, then replaces the file atomically, unless it already has this content. */
void write_file(const char *path, const void *bytes, size_t count);
bool try_writing(const char *path, const void *bytes, size_t count); /* the same, or false, with errno */
void make_folders(const char *path);
bool is_folder(const char *path);
bool is_file(const char *path); /* a regular one: not a pipe or a device */

const char *join_path(const char *folder, const char *path); /* `path` itself if it is absolute */
const char *folder_of(const char *path);
const char *base_name(const char *path);
const char *absolute_path(const char *path);
const char *real_path(const char *path); /* with its links followed; merely absolute if it does not exist */

#endif
