/* nvcc_flags are written as for a whole run of nvcc. But libclang must see the same macros and headers, and nvcc only
 * goes as far as PTX, so some of them are taken out and given to whom they concern. */
#include "flags.h"

#include <string.h>

#include "files.h"

typedef struct {
    YamlList words;
    size_t next;
} Cursor;

/* flag = name value | name "=" value | one-letter-name value, with no space. Steps past it and returns the value, or
 * returns null if the next flag is another. */
static const char *take_value(Cursor *cursor, const char *short_name, const char *long_name) {
    const Yaml *flag = cursor->words.items[cursor->next];
    const char *word = flag->text;
    const char *name = starts_with(word, "--") ? long_name : short_name;
    size_t length = strlen(name);
    if (!starts_with(word, name) || (length > 2 && word[length] && word[length] != '='))
        return NULL;
    if (++cursor->next == cursor->words.count && !word[length])
        fail(flag->place, "nvcc_flags ends with %s, which needs a value", name);
    return word[length] ? word + length + (word[length] == '=') : cursor->words.items[cursor->next++]->text;
}

static void add_nvcc_flag(Flags *flags, const char *flag, Place place) {
    if (strpbrk(flag, "$`"))
        fail(place, "nvcc would let a shell expand the flag '%s'; only a macro or an include folder may hold $ or `",
             flag);
    PUSH(flags->nvcc, flag);
    if (strcmp(flag, "-lineinfo") == 0 || strcmp(flag, "--generate-line-info") == 0)
        PUSH(flags->ptxas, "--generate-line-info");
    if (strcmp(flag, "-G") == 0 || strcmp(flag, "--device-debug") == 0)
        PUSH(flags->ptxas, "--device-debug");
}

Flags sort_flags(const Manifest *manifest, const char *builtin_templates) {
    Flags flags = {.search = {.folders = manifest->template_folders,
                              .builtin = builtin_templates,
                              .include_dirs = manifest->include_dirs,
                              .defines = manifest->defines}};
    for (Cursor cursor = {.words = manifest->nvcc_flags}; cursor.next < cursor.words.count;) {
        Place place = cursor.words.items[cursor.next]->place;
        const char *value;
        if ((value = take_value(&cursor, "-D", "--define-macro")))
            PUSH(flags.search.defines, value);
        else if ((value = take_value(&cursor, "-I", "--include-path")) ||
                 (value = take_value(&cursor, "-isystem", "--system-include")))
            PUSH(flags.search.include_dirs, join_path(folder_of(place.file), value));
        else if ((value = take_value(&cursor, "-include", "--pre-include")))
            fail(place, "kilnc cannot follow a header that a flag includes: write #include <%s> in the source", value);
        else if ((value = take_value(&cursor, "-Xptxas", "--ptxas-options")))
            add_words(&flags.ptxas, split_words(value, ", "));
        else if ((value = take_value(&cursor, "-maxrregcount", "--maxrregcount")))
            PUSH(flags.ptxas, format("--maxrregcount=%s", value));
        else
            add_nvcc_flag(&flags, cursor.words.items[cursor.next++]->text, place);
    }
    return flags;
}
