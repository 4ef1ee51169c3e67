/* The numbers and strings of a GGUF header. After the first failure nothing more is read and every number is 0, so
 * callers need to check only in loops. */
#ifndef GGUF_READER_H
#define GGUF_READER_H

#include "gguf.h"

enum { LONGEST_NAME = 255 }; /* the specification allows a tensor 64 bytes, but diffusion models take more */

typedef struct {
    FILE *file;
    gguf_header *header;
    uint64_t position, field_start; /* of the next byte, and of the field that was read last */
    const char *part;               /* "key" or "tensor", once its name is known; else null */
    char name[GGUF_PRINTABLE_BYTES(LONGEST_NAME)];
    bool failed;
} gguf_reader;

/* Fails, at the field that was read last. */
void gguf_refuse(gguf_reader *reader, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

/* `what` names the field in a message. */
void gguf_read_bytes(gguf_reader *reader, void *bytes, size_t count, const char *what);
void gguf_skip(gguf_reader *reader, uint64_t count, const char *what);
uint64_t gguf_read_number(gguf_reader *reader, size_t bytes, const char *what);

/* How many things follow, each of `least_bytes` or more. They must fit in the header. */
uint64_t gguf_read_count(gguf_reader *reader, size_t least_bytes, const char *what);

/* Starts a part of the header. Only the first LONGEST_NAME bytes are kept. */
void gguf_read_name(gguf_reader *reader, const char *part, unsigned most_bytes);

#endif
