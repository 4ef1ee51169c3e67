/* What a manifest's entries ask for, for the tests of selection. */
#ifndef KILNC_TEST_LISTED_H
#define KILNC_TEST_LISTED_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "manifest.h"
#include "select.h"

static inline Variants select_listed(Catalog *catalog, const char *entries, Selection selection) {
    char path[] = "/tmp/kiln-selection-XXXXXX";
    close(mkstemp(path));
    const char *text = format("kernels: [%s]\n", entries);
    write_file(path, text, strlen(text));
    Manifest manifest = read_manifest(path);
    unlink(path);
    selection.max_variants = 1000;
    return select_variants(catalog, expand_manifest(&manifest, catalog, selection.max_variants), &selection);
}

#endif
