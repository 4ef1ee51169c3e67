#include "publish.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "files.h"
#include "header.h"
#include "link.h"
#include "target_list.h"

enum { MOST_SPILLS_SHOWN = 20 };

/* ---- The files ---- */

/* Builds with different work folders take turns here, until kilnc exits. Some network file systems cannot lock a
 * folder; each file is still replaced atomically there. */
static void lock_folder(const char *folder) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY);
    if (lock >= 0)
        flock(lock, LOCK_EX);
}

static void write_output(Strings *outputs, const char *folder, const char *name, Text content) {
    const char *path = join_path(folder, name);
    write_file(path, content.data, content.length);
    PUSH(*outputs, path);
}

/* The last dash ends the stem, so that "a" does not take the fatbins of "a-b" for its own. */
static bool is_fatbin_of(const char *name, const char *stem) {
    const char *dash = strrchr(name, '-'), *dot = strrchr(name, '.');
    return dash && dot && strcmp(dot, ".fatbin") == 0 && strcmp(copy_text(name, (size_t)(dash - name)), stem) == 0;
}

static void remove_stale_fatbins(const char *folder, const char *stem, Strings outputs) {
    Strings names = names_in(folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = join_path(folder, names.items[i]);
        if (is_fatbin_of(names.items[i], stem) && !has_word(outputs, path))
            unlink(path);
    }
}

/* ---- The summary ---- */

static const char *counted(size_t count, const char *noun) {
    return format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *if_any(size_t count, const char *noun) { return count ? format(", %s", counted(count, noun)) : ""; }

/* Every op has variants for every target, in order, so the first op tells. */
static const char *list_targets(Variants variants) {
    Strings names = {0};
    for (size_t i = 0; i < variants.count && variants.items[i]->template->op == variants.items[0]->template->op; i++) {
        const char *name = name_of_target(variants.items[i]->target);
        if (names.count == 0 || strcmp(names.items[names.count - 1], name) != 0)
            PUSH(names, name);
    }
    return names.count ? format(" for %s", join_words(names)) : "";
}

static bool is_first_launch_of_kernel(const Launch *launches, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(launches[i].symbol, launches[index].symbol) == 0)
            return false;
    return true;
}

static void summarise_spills(Text *summary, Variants variants) {
    Text lines = {0};
    size_t count = 0;
    for (size_t i = 0; i < variants.count; i++) {
        const Variant *variant = variants.items[i];
        for (size_t j = 0; j < variant->recipe.launches.count; j++) {
            const Launch *launch = &variant->recipe.launches.items[j];
            if (launch->spill_bytes && is_first_launch_of_kernel(variant->recipe.launches.items, j) &&
                ++count <= MOST_SPILLS_SHOWN)
                append(&lines, "  %s %s %s: %u bytes\n", name_of_target(variant->target), variant->name, launch->name,
                       launch->spill_bytes);
        }
    }
    if (count > MOST_SPILLS_SHOWN)
        append(&lines, "  and %zu more, which `kiln list` shows\n", count - MOST_SPILLS_SHOWN);
    append(summary, "%s\n", count ? format(", register spills in %s:", counted(count, "kernel")) : ", no spills");
    append_bytes(summary, lines.data, lines.length);
}

static const char *summarise(const char *path, size_t bytes, Variants variants, Units units) {
    size_t general = 0, tuned = 0, references = 0, candidates = 0;
    for (size_t i = 0; i < variants.count; i++) {
        general += variants.items[i]->flags == PACK_GENERAL;
        tuned += variants.items[i]->is_tuned;
        references += (variants.items[i]->flags & PACK_REFERENCE) != 0;
        candidates += (variants.items[i]->flags & PACK_CANDIDATE) != 0;
    }
    size_t fatbins = 0;
    for (size_t i = 0; i < units.count; i++)
        fatbins += is_host(units.items[i].architecture) ? 0 : units.items[i].images.count;
    Text summary = {0};
    append(&summary, "%s: %s (%zu general%s%s%s)%s%s, %zu bytes", path, counted(variants.count, "variant"), general,
           tuned ? format(", %zu tuned", tuned) : "", if_any(references, "reference"), if_any(candidates, "candidate"),
           list_targets(variants), if_any(fatbins, "fatbin"), bytes);
    if (fatbins)
        summarise_spills(&summary, variants);
    else
        append(&summary, "\n");
    return summary.data;
}

const char *publish(const Options *options, Variants variants, Units units, Text library, Strings *outputs) {
    const char *stem = options->stem, *folder = options->output_folder, *fatbin_folder = join_path(folder, "fatbin");
    const char *pack_name = format("%s.kiln", stem);
    Text pack = link_pack(stem, variants, units), header = write_header(stem, variants);

    lock_folder(folder);
    make_folders(fatbin_folder);
    for (const Unit *unit = units.items; unit != units.items + units.count; unit++)
        for (size_t i = 0; i < unit->images.count && !is_host(unit->architecture); i++)
            write_output(outputs, fatbin_folder, fatbin_name(stem, &unit->images.items[i]), unit->images.items[i].code);
    if (library.length)
        write_output(outputs, folder, library_name(stem), library);
    write_output(outputs, folder, format("%s.h", stem), header);
    write_output(outputs, folder, pack_name, pack);
    remove_stale_fatbins(fatbin_folder, stem, *outputs);
    if (!library.length)
        unlink(join_path(folder, library_name(stem)));
    PUSH(*outputs, fatbin_folder);
    const char *summary = summarise(join_path(folder, pack_name), pack.length, variants, units);
    if (!library.length)
        return summary;
    return format("%s%s: the emulator and its kernels\n", summary, join_path(folder, library_name(stem)));
}
