/* An importer reads one format of model. It is in from_FORMAT.c, the only kind of file in kilnc that names ops. */
#ifndef KILNC_IMPORTERS_H
#define KILNC_IMPORTERS_H

#include "findings.h"

/* The path "-" is standard input. One part of a split model stands for all. */
void import_gguf(Findings *findings, const char *path);

#endif
