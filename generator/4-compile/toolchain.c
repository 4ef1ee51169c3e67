#include "toolchain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "process.h"

enum { OLDEST_MAJOR = 12, OLDEST_MINOR = 4 };

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

/* ---- Asking the compilers ---- */

static void collect_line(const char *line, void *text) { append(text, "%s", line); }

static const char *ask(const char *program, const char *option) {
    Text answer = {0};
    append(&answer, "\n");
    if (!run_program((const char *[]){program, option, NULL}, collect_line, &answer))
        fail(NOWHERE, "'%s %s' failed%s", program, option, answer.data);
    return answer.data;
}

/* "Cuda compilation tools, release 13.0, V13.0.88" */
static void read_release(Toolchain *toolchain, const char *version) {
    const char *release = strstr(version, "release ");
    if (!release)
        fail(NOWHERE, "'%s' is not nvcc: its --version names no CUDA release", toolchain->nvcc);
    char *end;
    toolchain->major = (unsigned)strtoul(release + strlen("release "), &end, 10);
    toolchain->minor = *end == '.' ? (unsigned)strtoul(end + 1, NULL, 10) : 0;
    if (toolchain->major < OLDEST_MAJOR || (toolchain->major == OLDEST_MAJOR && toolchain->minor < OLDEST_MINOR))
        fail(NOWHERE, "'%s' is from CUDA %u.%u, and Kiln needs %d.%d or later; name another with --nvcc",
             toolchain->nvcc, toolchain->major, toolchain->minor, OLDEST_MAJOR, OLDEST_MINOR);
}

/* Only the help lists the `a` and `f` forms: --list-gpu-code leaves them out. */
Strings supported_architectures(const Toolchain *toolchain) {
    Strings names = {0};
    for (const char *next = ask(toolchain->nvcc, "--help"); (next = strstr(next, "'sm_"));) {
        next++;
        PUSH(names, copy_text(next, strcspn(next, "'")));
    }
    return names;
}

bool has_compress_modes(const Toolchain *toolchain) {
    return strstr(ask(toolchain->fatbinary, "--help"), "--compress-mode") != NULL;
}

/* ---- Finding ---- */

static const char *find_named_nvcc(const char *name, const char *named_by) {
    const char *path = strchr(name, '/') ? absolute_path(name) : find_on_path(name);
    if (!path || !is_program(path))
        fail(NOWHERE, "%s names '%s', and there is no such program", named_by, name);
    return path;
}

static const char *find_nvcc(const char *named) {
    if (named)
        return find_named_nvcc(named, "--nvcc");
    if (setting("KILN_NVCC"))
        return find_named_nvcc(setting("KILN_NVCC"), "KILN_NVCC");
    const char *places[] = {find_on_path("nvcc"), KILNC_CONFIGURED_NVCC, "/usr/local/cuda/bin/nvcc"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (places[i] && is_program(places[i]))
            return places[i];
    fail(NOWHERE, "nvcc was not found: put it on the PATH, or name it with --nvcc or KILN_NVCC");
}

/* nvcc finds the rest of its toolkit through the profile beside it, and does not follow a link to get there. */
static const char *beside_its_profile(const char *nvcc) {
    const char *real = real_path(nvcc);
    bool is_stranded = !is_file(join_path(folder_of(nvcc), "nvcc.profile"));
    return is_stranded && is_file(join_path(folder_of(real), "nvcc.profile")) ? real : nvcc;
}

static const char *find_companion(const char *nvcc, const char *name) {
    const char *places[] = {join_path(folder_of(nvcc), name), join_path(folder_of(real_path(nvcc)), name),
                            find_on_path(name), join_path(folder_of(KILNC_CONFIGURED_NVCC), name)};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (places[i] && is_program(places[i]))
            return places[i];
    fail(NOWHERE, "%s is neither beside '%s' nor on the PATH", name, nvcc);
}

Toolchain find_toolchain(const char *named_nvcc) {
    Toolchain toolchain = {.nvcc = beside_its_profile(find_nvcc(named_nvcc))};
    const char *version = ask(toolchain.nvcc, "--version");
    read_release(&toolchain, version);
    toolchain.ptxas = find_companion(toolchain.nvcc, "ptxas");
    toolchain.fatbinary = find_companion(toolchain.nvcc, "fatbinary");

    Text identity = {0};
    append(&identity, "%s%s%s", version, ask(toolchain.ptxas, "--version"), ask(toolchain.fatbinary, "--version"));
    const char *steering[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"};
    for (size_t i = 0; i < sizeof steering / sizeof *steering; i++)
        if (setting(steering[i]))
            append(&identity, "%s=%s\n", steering[i], setting(steering[i]));
    toolchain.identity = identity.data;
    return toolchain;
}

const char *find_ninja(const Toolchain *toolchain) {
    return is_program(KILNC_CONFIGURED_NINJA) ? KILNC_CONFIGURED_NINJA : find_companion(toolchain->nvcc, "ninja");
}

const char *find_builtin_templates(void) {
    const char *folder = setting("KILN_TEMPLATES");
    if (!folder) {
        const char *installed = join_path(folder_of(folder_of(real_path("/proc/self/exe"))), "share/kiln/templates");
        folder = is_folder(installed) ? installed : KILNC_CONFIGURED_TEMPLATES;
    }
    if (!is_folder(join_path(folder, "include/kiln")))
        fail(NOWHERE, "the built-in templates are not in '%s'; set KILN_TEMPLATES to Kiln's templates folder", folder);
    return folder;
}
