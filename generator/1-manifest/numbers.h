/* Whole numbers, as people and spreadsheets write them. */
#ifndef KILNC_NUMBERS_H
#define KILNC_NUMBERS_H

#include <stdint.h>

/* Reads 1024, 1024.0, 1024,0, 1 024, 1_024, 1,048,576 or 1.024e3. Returns null, or else what is wrong with the text,
 * such as "is negative". What could mean two numbers is wrong. */
const char *read_whole_number(const char *text, int64_t *number);

#endif
