/* The miss log: a heading, then a line for each key, as a manifest spells it.
 *
 *     - {op: column_sum, dtype: f16, m: 1000, n: 64}
 */
#ifndef KILN_MISS_LOG_H
#define KILN_MISS_LOG_H

#include <stdatomic.h>

#include "key.h"

#define KILN_MISS_LOG_TITLE "# Kiln miss log" /* kilnc knows a log by this start */

/* Adds the key, unless the file has it. `was_locked_out` is as kiln_lock_file takes it. */
kiln_status kiln_record_miss(const char *path, const kiln_key *key, atomic_bool *was_locked_out);

/* The length of a log's text, without the start of an entry that a killed process may have left at its end. */
size_t kiln_finished_length(const char *text, size_t length);

#endif
