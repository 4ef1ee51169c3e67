/* stamp = settings summary {path hash}, each ended by a NUL. */
#include "stamp.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "files.h"

static const char *spell_hash(uint64_t hash) { return format("%016" PRIx64, hash); }

static void append_word(Text *text, const char *word) { append_bytes(text, word, strlen(word) + 1); }

Stamp stamp_of(const Options *options, const Toolchain *toolchain, const char *builtin_templates) {
    Text settings = {0};
    append_word(&settings, spell_hash(hash_path("/proc/self/exe")));
    append_word(&settings, toolchain->nvcc ? toolchain->nvcc : "");
    append_word(&settings, toolchain->nvcc ? toolchain->identity : "");
    append_word(&settings, toolchain->host.compiler ? toolchain->host.identity : "");
    append_word(&settings, builtin_templates);
    append_word(&settings, real_path(".")); /* the recorded paths may be relative */
    append_word(&settings, options->manifest);
    append_word(&settings, options->output_folder);
    append_word(&settings, format("%d %d %zu %zu", options->with_reference, options->with_ptx, options->candidates,
                                  options->max_variants));
    for (size_t i = 0; i < options->targets.count; i++)
        append_word(&settings, options->targets.items[i]);
    for (size_t i = 0; i < options->tuning_files.count; i++)
        append_word(&settings, format("--tuning=%s", options->tuning_files.items[i]));
    return (Stamp){join_path(options->work_folder, STAMP_NAME),
                   spell_hash(XXH3_64bits(settings.data, settings.length))};
}

const char *read_stamp(Stamp stamp) {
    Text content = {0};
    if (!read_file(stamp.path, &content))
        return NULL;
    Strings words = {0};
    for (size_t start = 0; start < content.length; start += strlen(content.data + start) + 1)
        PUSH(words, content.data + start);
    if (words.count < 4 || words.count % 2 != 0 || strcmp(words.items[0], stamp.settings) != 0)
        return NULL;
    for (size_t i = 2; i < words.count; i += 2)
        if (strcmp(spell_hash(hash_path(words.items[i])), words.items[i + 1]) != 0)
            return NULL;
    return words.items[1];
}

void write_stamp(Stamp stamp, Strings outputs, const char *summary) {
    Inputs files = recorded_inputs();
    for (size_t i = 0; i < outputs.count; i++)
        PUSH(files, (Input){outputs.items[i], hash_path(outputs.items[i])});

    Text content = {0};
    append_word(&content, stamp.settings);
    append_word(&content, summary);
    for (size_t i = 0; i < files.count; i++) {
        append_word(&content, files.items[i].path);
        append_word(&content, spell_hash(files.items[i].hash));
    }
    write_file(stamp.path, content.data, content.length);
}
