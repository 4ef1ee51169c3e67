/* The tuning file, which docs/tuning.md describes. In memory it is JSON in which every scalar is a string, so that what
 * another version of kiln has written there is kept. */
#ifndef KILN_TOOL_TUNE_TUNING_FILE_H
#define KILN_TOOL_TUNE_TUNING_FILE_H

#include <jansson.h>
#include <stdbool.h>

/* An array of objects, each with a `shape` and a `target`. It is empty if there is no such file. */
json_t *read_records(const char *path);

/* Puts the record in the place of those that it `replaces`, in the file as it is now: other tuners may share it. The
 * record is freed. */
typedef bool Replaces(const json_t *old_record, const void *context);
void save_record(const char *path, json_t *record, Replaces *replaces, const void *context);

#endif
