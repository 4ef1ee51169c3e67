/* kiln: inspects, runs, checks, times and tunes the kernels of a pack. docs/kiln.md is its manual. */
#include <stdio.h>

#include "commands.h"
#include "pack.h"

/* A program learns of a damaged fatbin only when it needs that one. Here the whole pack is vouched for. */
static void check_images(const kiln_pack *pack, const char *path) {
    for (uint32_t i = 0; i < pack->tables.images_count; i++)
        if (kiln_check_image(pack, &pack->tables.images[i]) != KILN_OK)
            fail("%s: %s", path, kiln_last_error());
}

int main(int count, char **words) {
    static int (*const commands[COMMAND_COUNT])(const Options *, kiln_pack *) = {
        [LIST] = list_command,     [EXPLAIN] = explain_command, [RUN] = run_command,
        [VERIFY] = verify_command, [BENCH] = bench_command,     [TUNE] = tune_command,
    };
    setvbuf(stdout, NULL, _IOLBF, 0); /* a log is then complete up to a fault or a hang */
    Options options = parse_options(count, words);
    kiln_pack *pack;
    insist(kiln_open(options.pack_path, &pack));
    check_images(pack, options.pack_path);
    int status = commands[options.command](&options, pack);
    kiln_close(pack);
    free_options(&options);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to the standard output");
    return status;
}
