#include "import.h"

#include <stdio.h>
#include <stdlib.h>

#include "importers.h"
#include "options.h"

static const char help[] =
    "usage: kilnc import MODEL.gguf... > MANIFEST\n"
    "\n"
    "Prints a manifest for a model's quantised matrices, and names what it skipped.\n"
    "It reads only headers. One part of a split model stands for all, and - is standard input.\n";

static Strings parse_models(int count, char **words) {
    Strings models = {0};
    for (int i = 0; i < count; i++) {
        if (has_word(WORDS("--help", "-h"), words[i])) {
            fputs(help, stdout);
            exit(0);
        }
        if (words[i][0] == '-' && words[i][1])
            fail_usage("import has no option '%s'; it prints a manifest on standard output", words[i]);
        PUSH(models, words[i]);
    }
    if (models.count == 0)
        fail_usage("no model is named");
    return models;
}

void import_models(int count, char **words) {
    Strings models = parse_models(count, words);
    Findings findings = {0};
    for (size_t i = 0; i < models.count; i++)
        import_gguf(&findings, models.items[i]);
    print_findings(&findings);
}
