/* What the importers find in models, and the manifest that says it. */
#ifndef KILNC_FINDINGS_H
#define KILNC_FINDINGS_H

#include <stdio.h>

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
    Strings types, dtypes;
} TypesEntry;

/* Starts as {0}. */
typedef struct {
    Strings files;
    HashTable real_paths;
    Groups entries;   /* a title is an entry of the manifest */
    Groups skipped;   /* a title says what kind of thing */
    Groups unmatched; /* a title is an operator that no op stands for */
    TypesEntry last;
    Strings remarks;
} Findings;

FILE *open_model(const char *path);            /* "-" is standard input */
_Noreturn void fail_to_read(const char *path); /* with errno */
bool has_file(Findings *findings, const char *path);
void add_file(Findings *findings, const char *path);

/* Appends ", field: a" or ", field: [a, b]" to an entry, and nothing if there are no values. */
void append_field(Text *entry, const char *field, Strings values);

void add_to_group(Groups *groups, const char *title, const char *name);
void add_skipped(Findings *findings, const char *kind, const char *reason, const char *name);

/* These go to standard error, through warn or note, and to the top of the manifest. */
typedef void Reporter(Place place, const char *pattern, ...);
void add_remark(Findings *findings, const char *path, Reporter *report, Strings lines);
void add_warning(Findings *findings, const char *path, const char *text);

/* Tells standard error what was skipped, and prints the manifest. It is a failure to have no entry. */
void print_findings(const Findings *findings);

#endif
