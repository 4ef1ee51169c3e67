/* Writes a pack with no real code, for any targets and drivers and with no compiler:
 *
 *     sketch_pack FILE WORD...
 *
 * A word that begins with a letter, but for `host`, starts an op. A target adds a variant of it, which these change:
 *
 *     -a          its code is for the target's `a` form
 *     -d12040     the driver that its code needs; 13000 by default
 *     -p12080     it has PTX, which needs that driver
 *     -s150000    its kernel takes so much shared memory
 *     -n8         it serves only n=8
 */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "builder.h"
#include "writer.h"

/* All images share one piece of code, which is long enough for a host's. */
static bool save(const char *path) {
    static const uint8_t code[sizeof(pack_host_image)];
    pack_tables tables = built;
    tables.code = code;
    tables.code_count = sizeof code;
    for (uint32_t i = 0; i < tables.variants_count; i++) {
        image_of(&tables.variants[i])->offset = 0;
        image_of(&tables.variants[i])->bytes = sizeof code;
    }
    void *pack;
    size_t bytes;
    if (pack_write(&tables, &pack, &bytes) != KILN_OK)
        return false;
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(pack, bytes, 1, file);
    free(pack);
    return file && fclose(file) == 0 && written;
}

int main(int count, char **words) {
    pack_variant *variant = NULL;
    pack_launch *launch = NULL;
    begin_pack();
    for (char **word = words + 2; word < words + count; word++) {
        if (isdigit((unsigned char)**word) || strcmp(*word, "host") == 0) {
            variant = add_variant("sketch", *word);
            image_of(variant)->minimum_driver = 13000;
            launch = add_launch("kernel", number(1), number(32));
            continue;
        }
        if (**word != '-' || !launch) {
            add_op(*word);
            add_field("n", PACK_NONE);
            continue;
        }
        uint32_t value = (uint32_t)strtoul(*word + 2, NULL, 10);
        switch ((*word)[1]) {
        case 'a':
            image_of(variant)->architecture.suffix = 'a';
            break;
        case 'd':
            image_of(variant)->minimum_driver = value;
            break;
        case 'p':
            image_of(variant)->ptx_driver = value;
            break;
        case 's':
            launch->dynamic_shared = number(value);
            break;
        case 'n':
            fix_field(0, value);
            break;
        default:
            return EXIT_FAILURE;
        }
    }
    return save(words[1]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
