#include "repeat.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../emulator/control.h"

static void write_quoted(FILE *command, const char *before, const char *word) {
    fprintf(command, "%s'", before);
    for (; *word; word++)
        fprintf(command, *word == '\'' ? "%c\\''" : "%c", *word);
    fputc('\'', command);
}

/* By the user's own name for it, since it need not be on the PATH. */
static void write_program(FILE *command, const char *program) {
    if (program[strspn(program, "abcdefghijklmnopqrstuvwxyz0123456789/._-")])
        write_quoted(command, "", program);
    else
        fputs(program, command);
}

char *repeat_command(const Options *options, const kiln_device *device, const char *key, const char *variant) {
    char *text;
    size_t length;
    FILE *command = open_memstream(&text, &length);
    if (!command)
        fail("out of memory");
    bool emulated = device->driver == PACK_EMULATOR_DRIVER;
    if (emulated && !options->emulate) {
        write_quoted(command, EMULATOR_VARIABLE "=", emulator_named_by_environment());
        fputc(' ', command);
    }
    write_program(command, options->program);
    write_quoted(command, " verify ", options->pack_path);
    write_quoted(command, " ", key);
    if (variant)
        write_quoted(command, " --variant ", variant);
    fprintf(command, " --seed %" PRIu64 "%s%s%s", options->seed, options->emulate ? " --emulate" : "",
            options->quick ? " --quick" : "", options->general && !variant ? " --general" : "");
    if (emulated && device->facts[PACK_FACT_MULTIPROCESSORS] != KILN_EMULATOR_MOST_MULTIPROCESSORS)
        fprintf(command, " --multiprocessors %" PRId64, device->facts[PACK_FACT_MULTIPROCESSORS]);
    if (options->has_timeout)
        fprintf(command, " --timeout %u", options->timeout_seconds);
    if (fclose(command) != 0)
        fail("out of memory");
    return text;
}
