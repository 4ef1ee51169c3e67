#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for strverscmp */
#include "tuning_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <yaml.h>

#include "document.h"
#include "files.h"

#define VERSION "1"
#define USUAL_HEADER "# Written by `kiln tune`. kilnc reads it with --tuning, or through a manifest's `tuning:`.\n"

enum { MOST_DEPTH = 32, MOST_VALUES = 1000000 };

typedef struct {
    json_t *root; /* with the version and the records */
    char *header; /* the comment lines at its start */
} TuningFile;

/* ---- Reading ---- */

typedef struct {
    const char *path;
    yaml_document_t document;
    size_t values;
} Reader;

static _Noreturn void refuse(const char *path, yaml_mark_t mark, const char *problem) {
    fail("%s:%zu:%zu: %s. The file is left as it is; --out names another", path, mark.line + 1, mark.column + 1,
         problem);
}

static void check_record(const Reader *reader, const yaml_node_t *node, const json_t *record) {
    if (!text_at(record, "shape") || !text_at(record, "target"))
        refuse(reader->path, node->start_mark, "a record must be a mapping with a `shape` and a `target`");
}

static json_t *read_node(Reader *reader, int index, int depth, bool holds_records);

static json_t *read_list(Reader *reader, const yaml_node_t *node, int depth, bool holds_records) {
    json_t *array = json_array();
    for (const yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++) {
        json_t *value = read_node(reader, *item, depth + 1, false);
        if (holds_records)
            check_record(reader, yaml_document_get_node(&reader->document, *item), value);
        json_array_append_new(array, value);
    }
    return array;
}

static json_t *read_mapping(Reader *reader, const yaml_node_t *node, int depth) {
    json_t *object = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&reader->document, pair->key);
        const char *name = key->type == YAML_SCALAR_NODE ? (const char *)key->data.scalar.value : NULL;
        if (!name || json_object_get(object, name))
            refuse(reader->path, key->start_mark, "each key of a mapping must be a different word");
        bool holds_records = depth == 0 && strcmp(name, "records") == 0;
        json_object_set_new(object, name, read_node(reader, pair->value, depth + 1, holds_records));
    }
    return object;
}

static json_t *read_node(Reader *reader, int index, int depth, bool holds_records) {
    const yaml_node_t *node = yaml_document_get_node(&reader->document, index);
    if (depth > MOST_DEPTH || ++reader->values > MOST_VALUES)
        refuse(reader->path, node->start_mark, "it nests more than 32 deep, or has more than 1,000,000 values");
    if (node->type == YAML_SEQUENCE_NODE)
        return read_list(reader, node, depth, holds_records);
    if (holds_records && (node->type == YAML_MAPPING_NODE || node->data.scalar.length))
        refuse(reader->path, node->start_mark, "`records` must be a list");
    if (node->type == YAML_MAPPING_NODE)
        return read_mapping(reader, node, depth);
    return holds_records ? json_array() : json_string((const char *)node->data.scalar.value);
}

/* Null after the last. */
static json_t *read_document(const char *path, yaml_parser_t *parser) {
    Reader reader = {.path = path};
    if (!yaml_parser_load(parser, &reader.document))
        refuse(path, parser->problem_mark, parser->problem ? parser->problem : "it is not YAML");
    json_t *root = yaml_document_get_root_node(&reader.document) ? read_node(&reader, 1, 0, false) : NULL;
    yaml_document_delete(&reader.document);
    return root;
}

static json_t *parse(const char *path, Bytes content) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        fail("out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)content.data, content.count);
    json_t *root = read_document(path, &parser);
    if (root && read_document(path, &parser))
        refuse(path, parser.mark, "a tuning file is one YAML document");
    yaml_parser_delete(&parser);
    const char *version = root ? text_at(root, "version") : VERSION;
    if (version && json_object_size(root) == 1)
        json_object_set_new(root, "records", json_array());
    if (!version || (root && !json_object_get(root, "records")))
        refuse(path, (yaml_mark_t){0}, "this is no tuning file, which has a `version` and `records`");
    if (strcmp(version, VERSION) != 0)
        fail("%s has version %s, and this kiln knows only version " VERSION "; --out names another file", path,
             version);
    return root;
}

static char *read_header(const char *text) {
    char *header = allocate(strlen(text) + sizeof USUAL_HEADER, 1), *end = header;
    for (text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; *(text += strspn(text, " \r\n")) == '#';) {
        size_t length = strcspn(text, "\r\n");
        end = stpcpy(mempcpy(end, text, length), "\n");
        text += length;
    }
    return *header ? header : memcpy(header, USUAL_HEADER, sizeof USUAL_HEADER);
}

static TuningFile read_tuning_file(const char *path) {
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists && !S_ISREG(facts.st_mode))
        fail("%s is not a regular file, which a tuning file must be", path);
    Bytes content = exists ? read_whole_file(path) : (Bytes){allocate(1, 1), 0};
    TuningFile file = {parse(path, content), read_header(content.data)};
    if (!file.root)
        file.root = json_pack("{s:s, s:[]}", "version", VERSION, "records");
    free(content.data);
    return file;
}

/* ---- Writing ---- */

/* A hash is quoted, since it may look like a number. */
static bool needs_quotes(const char *name, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_=./+- ";
    size_t length = strlen(text);
    return !length || text[strspn(text, plain)] || *text == ' ' || text[length - 1] == ' ' ||
           (*text == '-' && text[1] < '0') || strcasecmp(text, "null") == 0 || strcmp(name, "source") == 0 ||
           strcmp(name, "among") == 0;
}

/* YAML has no room for control characters, of which U+0080 to U+009F are two bytes long. */
static void write_quoted(FILE *out, const unsigned char *text) {
    for (fputc('"', out); *text; text++)
        if (*text == 0xC2 && text[1] < 0xA0)
            fprintf(out, "\\x%02X", *++text);
        else if (*text < ' ' || *text == 0x7F)
            fprintf(out, "\\x%02X", *text);
        else
            fprintf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    fputc('"', out);
}

static void write_text(FILE *out, const char *name, const char *text) {
    if (needs_quotes(name, text))
        write_quoted(out, (const unsigned char *)text);
    else
        fputs(text, out);
}

static void write_value(FILE *out, const char *name, json_t *value) {
    if (json_is_string(value)) {
        write_text(out, name, json_string_value(value));
        return;
    }
    fputc(json_is_array(value) ? '[' : '{', out);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ", " : "", out);
        write_value(out, name, json_array_get(value, i));
    }
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
        fputs(member == json_object_iter(value) ? "" : ", ", out);
        write_text(out, "", json_object_iter_key(member));
        fputs(": ", out);
        write_value(out, json_object_iter_key(member), json_object_iter_value(member));
    }
    fputc(json_is_array(value) ? ']' : '}', out);
}

static int compare_records(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int order = strverscmp(text_at(a, "shape"), text_at(b, "shape"));
    return order ? order : strverscmp(text_at(a, "target"), text_at(b, "target"));
}

static void write_records(FILE *out, const json_t *records) {
    size_t count = json_array_size(records);
    json_t **sorted = allocate(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(records, i);
    qsort(sorted, count, sizeof(json_t *), compare_records);
    for (size_t i = 0; i < count; i++) {
        fputs("\n  - ", out);
        write_value(out, "", sorted[i]);
    }
    free(sorted);
}

static void write_tuning_file(const char *path, TuningFile file) {
    Bytes body;
    FILE *out = open_memstream(&body.data, &body.count);
    if (!out)
        fail("out of memory");
    for (void *member = json_object_iter(file.root); member; member = json_object_iter_next(file.root, member)) {
        const char *name = json_object_iter_key(member);
        bool holds_records = strcmp(name, "records") == 0;
        write_text(out, "", name);
        fputs(holds_records ? ":" : ": ", out);
        if (holds_records)
            write_records(out, json_object_iter_value(member));
        else
            write_value(out, name, json_object_iter_value(member));
        fputc('\n', out);
    }
    if (fclose(out) != 0)
        fail("out of memory");
    replace_file(path, (Bytes){file.header, strlen(file.header)}, body);
    free(body.data);
}

/* ---- Merging ---- */

typedef struct {
    char path[PATH_MAX]; /* a link's target, so that the link stays one */
    int folder;
} Lock;

/* The file itself is replaced, so its folder takes the lock. Some file systems have none to give. */
static Lock lock_folder(const char *path) {
    Lock lock;
    if (!realpath(path, lock.path) && snprintf(lock.path, sizeof lock.path, "%s", path) >= PATH_MAX)
        fail("cannot write %s: %s", path, strerror(ENAMETOOLONG));
    Lock scratch = lock;
    const char *folder = dirname(scratch.path);
    lock.folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock.folder < 0 || access(folder, W_OK) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    flock(lock.folder, LOCK_EX);
    return lock;
}

void check_tuning_file(const char *path) { edit_records(path, NULL, NULL); }

void edit_records(const char *path, Edit *edit, void *context) {
    Lock lock = lock_folder(path);
    TuningFile file = read_tuning_file(path);
    json_t *records = json_object_get(file.root, "records"), *before = json_deep_copy(records);
    if (edit)
        edit(records, context);

    sigset_t all, blocked; /* an interruption would leave the draft behind */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked);
    if (!json_equal(records, before))
        write_tuning_file(lock.path, file);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    close(lock.folder);
    json_decref(before);
    json_decref(file.root);
    free(file.header);
}
