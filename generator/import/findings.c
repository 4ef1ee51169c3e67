#include "findings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "files.h"
#include "gguf.h"

enum { MOST_LISTED = 6 };

typedef struct Group {
    const char *title;
    Strings names;
} Group;

bool add_file(Findings *findings, const char *path) {
    void **known = named_slot(&findings->real_paths, real_path(path));
    if (*known)
        return false;
    *known = findings;
    PUSH(findings->files, strcmp(path, "-") == 0 ? "standard input" : base_name(path));
    return true;
}

void add_to_group(Groups *groups, const char *title, const char *name) {
    void **known = named_slot(&groups->by_title, title);
    Group *group = *known;
    if (!group) {
        group = *known = NEW(Group);
        group->title = title;
        PUSH(groups->list, group);
    }
    PUSH(group->names, name);
}

void add_warning(Findings *findings, const char *path, const char *text) {
    warn((Place){.file = path}, "%s", text);
    PUSH(findings->warnings, format("%s: %s", base_name(path), text));
}

/* ---- Names, briefly ---- */

static const char *list_briefly(Strings words) {
    Strings listed = {0};
    for (size_t i = 0; i < words.count && i < MOST_LISTED; i++)
        PUSH(listed, words.items[i]);
    if (words.count > listed.count)
        PUSH(listed, format("%zu more", words.count - listed.count));
    return join_words(listed);
}

/* blk.12.attn_q.weight gives blk.*.attn_q.weight. */
static const char *without_layer(const char *name) {
    char *pattern = allocate(strlen(name) + 1), *end = pattern;
    while (*name) {
        size_t digits = end > pattern && end[-1] == '.' ? strspn(name, "0123456789") : 0;
        if (digits && name[digits] == '.') {
            *end++ = '*';
            name += digits;
        }
        *end++ = *name++;
    }
    return pattern;
}

/* "32 x blk.*.attn_q.weight and output.weight" */
static const char *describe_names(Strings names) {
    Groups alike = {0};
    for (size_t i = 0; i < names.count; i++)
        add_to_group(&alike, without_layer(names.items[i]), names.items[i]);
    Strings words = {0};
    for (size_t i = 0; i < alike.list.count; i++) {
        const Group *group = alike.list.items[i];
        PUSH(words,
             group->names.count == 1 ? group->names.items[0] : format("%zu x %s", group->names.count, group->title));
    }
    return list_briefly(words);
}

static const char *describe_skipped(const Group *group) {
    return format("%s (%zu): %s", group->title, group->names.count, describe_names(group->names));
}

/* ---- The manifest ---- */

/* Only ASCII is safe: YAML ends a line at U+0085 and U+2028 too, and refuses malformed UTF-8 even in a comment. */
static void print_comment(const char *indent, const char *text) {
    size_t length = strlen(text);
    printf("%s# %s\n", indent, gguf_printable(allocate(GGUF_PRINTABLE_BYTES(length)), text, length));
}

static void print_types_entry(const TypesEntry *entry) {
    print_comment("  ", entry->comment);
    printf("  - {op: %s, type: [", entry->op);
    for (size_t i = 0; i < entry->types.count; i++)
        printf("%s%s", i ? ", " : "", entry->types.items[i]);
    puts("]}");
}

static void print_manifest(const Findings *findings) {
    print_comment("", format("Written by `kilnc import` from %s.", list_briefly(findings->files)));
    for (size_t i = 0; i < findings->warnings.count; i++)
        print_comment("", findings->warnings.items[i]);
    for (size_t i = 0; i < findings->skipped.list.count; i++)
        print_comment("", format("Skipped %s", describe_skipped(findings->skipped.list.items[i])));
    puts("kernels:");
    for (size_t i = 0; i < findings->entries.list.count; i++) {
        const Group *entry = findings->entries.list.items[i];
        print_comment("  ", describe_names(entry->names));
        printf("  - %s\n", entry->title);
    }
    if (findings->last.types.count)
        print_types_entry(&findings->last);
}

void print_findings(const Findings *findings) {
    for (size_t i = 0; i < findings->skipped.list.count; i++)
        note(NOWHERE, "skipped %s", describe_skipped(findings->skipped.list.items[i]));
    if (findings->entries.list.count == 0)
        fail(NOWHERE, "there is nothing in %s that a built-in op takes", list_briefly(findings->files));
    print_manifest(findings);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(NOWHERE, "cannot write the manifest: %s", strerror(errno));
}
