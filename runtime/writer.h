/* Laying tables out as a pack. Not part of libkiln: link kiln_pack_writer. */
#ifndef KILN_WRITER_H
#define KILN_WRITER_H

#include "format.h"
#include "kiln.h"

/* Gives the file's bytes, to be released with free, with each image's checksum filled in. The same tables give the same
 * bytes. It fails, with kiln_last_error, on tables that kiln_open would refuse. */
kiln_status pack_write(const pack_tables *tables, void **bytes, size_t *count);

#endif
