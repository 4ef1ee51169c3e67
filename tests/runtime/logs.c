#include "logs.h"

#include <stdio.h>
#include <unistd.h>

static char folder[64];

int enter_scratch_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/kiln-logs-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) || setenv("KILN_MISS_LOG", MISSES, 1) || setenv("KILN_LOG", LOG, 1);
}

int leave_scratch_folder(void **state) {
    remove(MISSES);
    remove(LOG);
    return tear_down(state) || chdir("/") || rmdir(folder);
}

kiln_status ask(kiln_pack *pack, int64_t m, int64_t n) {
    kiln_plan_storage storage;
    kiln_plan *plan;
    return kiln_lookup_values(pack, 0, (int64_t[]){0, 0, m, n}, 4, &storage, &plan);
}

const char *text_of(const char *path) {
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    return text;
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (size_t length = strlen(part); *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}
