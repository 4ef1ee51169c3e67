#include "wishes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "element.h"
#include "numbers.h"
#include "options.h"
#include "report.h"

enum { LARGEST_BATCH = 1 << 20, MOST_BATCHES = 1024 };

static const char help[] =
    "usage: kilnc import MODEL... [OPTION]... > MANIFEST\n"
    "\n"
    "Prints a manifest for the convolutions, norms, products and pooling of an ONNX model, or for the\n"
    "quantised matrices of a GGUF model, and names what it skipped. - is standard input.\n"
    "\n"
    "  --batch SIZES    a variant for each: 1,32 or 1..8; `any` is one for every size\n"
    "                   (default: as an ONNX model has it; 1..16 for GGUF)\n"
    "  --dtype TYPES    f16, bf16, f32 or f64, in place of the model's own\n"
    "  --layout LAYOUTS nchw or nhwc (default: nchw)\n";

static int64_t parse_batch(const char *text) {
    int64_t size = 0;
    if (read_whole_number(text, &size) || size < 1 || size > LARGEST_BATCH)
        fail_usage("--batch takes whole numbers from 1 to %d, ranges such as 1..8, and `any`, not '%s'", LARGEST_BATCH,
                   text);
    return size;
}

static void add_batch(Wishes *wishes, int64_t size) {
    for (size_t i = 0; i < wishes->batches.count; i++)
        if (wishes->batches.items[i] == size)
            return;
    if (wishes->batches.count == MOST_BATCHES)
        fail_usage("--batch takes at most %d sizes; `any` serves them all", MOST_BATCHES);
    PUSH(wishes->batches, size);
}

/* batches = "any" | size | size ".." size */
static void add_batches(Wishes *wishes, const char *word) {
    if (strcasecmp(word, "any") == 0) {
        wishes->wants_any_batch = true;
        return;
    }
    const char *dots = strstr(word, "..");
    int64_t first = parse_batch(dots ? copy_text(word, (size_t)(dots - word)) : word);
    int64_t last = dots ? parse_batch(dots + 2) : first;
    if (last < first)
        fail_usage("--batch has the range '%s', which must go upwards", word);
    for (int64_t size = first; size <= last; size++)
        add_batch(wishes, size);
}

static void add_choice(Strings *chosen, const char *option, const char *word, Strings choices) {
    for (size_t i = 0; i < choices.count; i++)
        if (strcasecmp(word, choices.items[i]) == 0) {
            add_word_once(chosen, choices.items[i]);
            return;
        }
    fail_usage("%s cannot be '%s'; the choices are %s", option, word, join_words(choices));
}

static void apply_option(Wishes *wishes, const char *option, const char *word) {
    kiln_type type = kiln_parse_type(word, strlen(word));
    if (strcmp(option, "--batch") == 0)
        add_batches(wishes, word);
    else if (strcmp(option, "--dtype") == 0)
        add_choice(&wishes->dtypes, option, type ? kiln_type_name(type) : word, WORDS("f16", "bf16", "f32", "f64"));
    else
        add_choice(&wishes->layouts, option, word, WORDS("nchw", "nhwc"));
}

/* option = "--name" list | "--name=" list. Returns how many words it took. */
static int parse_list_option(Wishes *wishes, const char *word, const char *next_word) {
    Strings options = WORDS("--batch", "--dtype", "--layout");
    const char *equals = strchr(word, '=');
    const char *option = equals ? copy_text(word, (size_t)(equals - word)) : word;
    if (!has_word(options, option))
        fail_usage("import has no option '%s', and prints to standard output%s", option, suggest(option, options));

    Strings values = split_words(equals ? equals + 1 : next_word, ", \t\n");
    if (values.count == 0 || starts_with(values.items[0], "--"))
        fail_usage("%s needs a value", option);
    for (size_t i = 0; i < values.count; i++)
        apply_option(wishes, option, values.items[i]);
    return equals ? 1 : 2;
}

Wishes parse_wishes(int count, char **words) {
    Wishes wishes = {0};
    for (int i = 0; i < count;) {
        if (has_word(WORDS("--help", "-h"), words[i])) {
            fputs(help, stdout);
            exit(0);
        }
        if (words[i][0] == '-' && words[i][1])
            i += parse_list_option(&wishes, words[i], i + 1 < count ? words[i + 1] : "");
        else
            PUSH(wishes.models, words[i++]);
    }
    if (wishes.models.count == 0)
        fail_usage("no model is named");
    return wishes;
}

Strings batch_multiples(const Wishes *wishes, int64_t factor) {
    Strings values = {0};
    for (size_t i = 0; i < wishes->batches.count; i++)
        PUSH(values, format("%" PRId64, wishes->batches.items[i] * factor));
    if (wishes->wants_any_batch)
        PUSH(values, "any");
    return values;
}
