/* The manifest: which kernels to build, and where their templates are. docs/manifest.md describes the file. */
#ifndef KILNC_MANIFEST_H
#define KILNC_MANIFEST_H

#include "templates.h"
#include "tuning_file.h"
#include "yaml_tree.h"

/* One item of a list of kernels. Only its op can tell what its keys mean, so expansion reads them. */
typedef struct {
    const Yaml *mapping;
    bool general;
    bool is_logged; /* it comes from a miss log */
} ManifestEntry;

#define ENTRY_KEYS WORDS("op", "shapes", "general", "template", "knobs") /* besides its op's fields */

/* A manifest with all that it includes. Paths are usable from the working directory. */
typedef struct {
    Strings template_folders, include_dirs, defines;
    YamlList nvcc_flags;      /* each a text */
    TuningFiles tuning_files; /* each wins over those before it */
    LIST(ManifestEntry) entries;
} Manifest;

Manifest read_manifest(const char *path);

/* Multiplies out lists, ranges and shapes files, fills in defaults, checks each key against its op's rules and drops
 * repeats. Fails as soon as there are more than `most`. */
Requests expand_manifest(const Manifest *manifest, Catalog *catalog, size_t most);

#endif
