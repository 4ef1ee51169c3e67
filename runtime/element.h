/* Element types. Their names and sizes are in kiln.h. */
#ifndef KILN_ELEMENT_H
#define KILN_ELEMENT_H

#include <stdbool.h>

#include "kiln.h"

/* The type with this name or usual other spelling ("f16", "Half", "float16"), or 0. */
kiln_type kiln_parse_type(const char *word, size_t length);

/* Whether these bytes are `name`, in any case of ASCII letters, whatever the locale. */
bool kiln_spells(const char *word, size_t length, const char *name);

static inline char kiln_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Converts a scalar argument: `bytes` gets its representation, and `value` what that stands for. False if it is not
 * exact in an integer type, and for the 16-bit floating-point types. */
bool kiln_convert_scalar(const kiln_arg *scalar, kiln_type type, uint64_t *bytes, double *value);

#endif
