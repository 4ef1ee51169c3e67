/* What the importers find in models, and the manifest that says it. */
#ifndef KILNC_FINDINGS_H
#define KILNC_FINDINGS_H

#include "hash_table.h"
#include "report.h"

/* Tensors or nodes, gathered by what becomes of them, in the order of their first appearance. */
typedef struct {
    LIST(struct Group *) list;
    HashTable by_title;
} Groups;

/* An entry without shapes, which lists each type once. */
typedef struct {
    const char *op, *comment;
    Strings types;
} TypesEntry;

/* Starts as {0}. */
typedef struct {
    Strings files;
    HashTable real_paths;
    Groups entries; /* a title is an entry of the manifest */
    Groups skipped; /* a title says what kind of thing */
    TypesEntry last;
    Strings warnings;
} Findings;

bool add_file(Findings *findings, const char *path); /* false if it is there already */
void add_to_group(Groups *groups, const char *title, const char *name);
void add_warning(Findings *findings, const char *path, const char *text);

/* Tells standard error what was skipped, and prints the manifest. It is a failure to have no entry. */
void print_findings(const Findings *findings);

#endif
