#include "reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

/* The largest vocabularies take a tenth of it. With no limit, a damaged length would have us read a whole model. */
enum { LARGEST_HEADER = 256 << 20 };

char *gguf_printable(char *text, const char *bytes, size_t count) {
    char *end = text;
    for (size_t i = 0; i < count; i++)
        if (bytes[i] >= ' ' && bytes[i] <= '~')
            *end++ = bytes[i];
        else
            end += sprintf(end, "\\x%02x", (unsigned char)bytes[i]);
    *end = '\0';
    return text;
}

void gguf_refuse(gguf_reader *reader, const char *pattern, ...) {
    if (reader->failed)
        return;
    reader->failed = true;
    char problem[256 + sizeof reader->name];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(problem, sizeof problem, pattern, arguments);
    va_end(arguments);

    char *error = reader->header->error;
    size_t room = sizeof reader->header->error;
    if (reader->part)
        snprintf(error, room, "at byte %" PRIu64 ", in %s '%s': %s", reader->field_start, reader->part, reader->name,
                 problem);
    else
        snprintf(error, room, "at byte %" PRIu64 ": %s", reader->field_start, problem);
}

/* Reads a piece of the field that has been started. */
static void read_piece(gguf_reader *reader, void *bytes, size_t count, uint64_t field_bytes, const char *what) {
    size_t got = reader->failed ? 0 : fread(bytes, 1, count, reader->file);
    reader->position += got;
    if (got == count)
        return;
    memset(bytes, 0, count);
    if (ferror(reader->file))
        gguf_refuse(reader, "cannot read %s: %s", what, strerror(errno));
    else
        gguf_refuse(reader, "the header is cut short: %s takes %" PRIu64 " bytes, and the file ends at byte %" PRIu64,
                    what, field_bytes, reader->position);
}

static void start_field(gguf_reader *reader, uint64_t bytes, const char *what) {
    reader->field_start = reader->position;
    if (reader->position + bytes > LARGEST_HEADER)
        gguf_refuse(reader, "%s lies beyond the %d MiB that a header may take", what, LARGEST_HEADER >> 20);
}

void gguf_read_bytes(gguf_reader *reader, void *bytes, size_t count, const char *what) {
    start_field(reader, count, what);
    read_piece(reader, bytes, count, count, what);
}

/* It does not seek: a pipe cannot, and a file would not tell where it ends. */
void gguf_skip(gguf_reader *reader, uint64_t count, const char *what) {
    start_field(reader, count, what);
    char piece[4096];
    for (uint64_t done = 0; done < count && !reader->failed; done += sizeof piece)
        read_piece(reader, piece, count - done < sizeof piece ? count - done : sizeof piece, count, what);
}

uint64_t gguf_read_number(gguf_reader *reader, size_t bytes, const char *what) {
    unsigned char digits[8];
    gguf_read_bytes(reader, digits, bytes, what);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes; i++)
        number = number << 8 | digits[reader->header->is_big_endian ? i : bytes - 1 - i];
    return number;
}

uint64_t gguf_read_count(gguf_reader *reader, size_t least_bytes, const char *what) {
    uint64_t count = gguf_read_number(reader, 8, what);
    if (count > (LARGEST_HEADER - reader->position) / least_bytes)
        gguf_refuse(reader, "%s is %" PRIu64 ", which does not fit in the %d MiB that a header may take", what, count,
                    LARGEST_HEADER >> 20);
    return reader->failed ? 0 : count;
}

void gguf_read_name(gguf_reader *reader, const char *part, unsigned most_bytes) {
    reader->part = NULL;
    uint64_t length = gguf_read_number(reader, 8, "a name's length");
    if (length < 1 || length > most_bytes)
        gguf_refuse(reader, "a %s's name has %" PRIu64 " bytes, and must have from 1 to %u", part, length, most_bytes);
    char bytes[LONGEST_NAME];
    size_t kept = length < sizeof bytes ? length : sizeof bytes;
    gguf_read_bytes(reader, bytes, kept, "a name");
    gguf_skip(reader, length - kept, "the rest of a name");
    gguf_printable(reader->name, bytes, kept);
    reader->part = part;
}
