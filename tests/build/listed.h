/* What a manifest's entries ask for, for the tests of selection. */
#ifndef KILNC_TEST_LISTED_H
#define KILNC_TEST_LISTED_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "manifest.h"
#include "select.h"

static inline const char *write_scratch_file(const char *text) {
    char *path = format("/tmp/kiln-selection-XXXXXX");
    close(mkstemp(path));
    write_file(path, text, strlen(text));
    return path;
}

/* `records` are those of a tuning file. */
static inline Variants select_tuned(Catalog *catalog, const char *entries, const char *records, Selection selection) {
    const char *tuning = write_scratch_file(format("records: [%s]\n", records));
    const char *path = write_scratch_file(format("tuning: %s\nkernels: [%s]\n", tuning, entries));
    Manifest manifest = read_manifest(path);
    selection.max_variants = 1000;
    Requests requests = expand_manifest(&manifest, catalog, selection.max_variants);
    selection.tunings = read_tunings(manifest.tuning_files, requests, selection.targets);
    unlink(path);
    unlink(tuning);
    return select_variants(catalog, requests, &selection);
}

static inline Variants select_listed(Catalog *catalog, const char *entries, Selection selection) {
    return select_tuned(catalog, entries, "", selection);
}

#endif
