/* Element types. Their names and sizes are in kiln.h. */
#ifndef KILN_ELEMENT_H
#define KILN_ELEMENT_H

#include <stdbool.h>

#include "kiln.h"

/* The size of the type with this number, or 0 if there is none. */
static inline size_t kiln_element_bytes(int64_t type) {
    static const uint8_t bytes[] = {0, 2, 2, 4, 8, 1, 1, 2, 2, 4, 4, 8, 8};
    return type >= KILN_F16 && type <= KILN_U64 ? bytes[type] : 0;
}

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
