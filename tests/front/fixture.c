#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"
#include "manifest.h"
#include "process.h"
#include "source.h"

static const char usual_op[] = "constexpr Type dtype = one_of({f16, f32, f64}, f32);\n"
                               "Dim m, n;\n"
                               "In x{dtype, {m, n}}, bias{f32, {n}, optional};\n"
                               "Scalar scale{f32, 1.0};\n"
                               "Out y{f32, {n}};\n";

const char *repeat(const char *pattern, int count) {
    Text text = {0};
    for (int i = 0; i < count; i++)
        for (const char *letter = pattern; *letter; letter++)
            append(&text, "%s", *letter == '$' ? format("%d", i) : format("%c", *letter));
    return text.data;
}

const char *builtin_templates(void) { return join_path(getenv("KILN_SOURCE_DIR"), "templates"); }

static const char *or_else(const char *text, const char *usual) { return text ? text : usual; }

/* Without its mark, whose place it notes. */
static void put(const char *scratch, const char *path, const char *content, const char **marked) {
    const char *mark = strchr(content, '@');
    if (mark) {
        Place place = place_in_file(path, (Text){.data = (char *)content}, mark);
        *marked = format("%s:%u:%u: error: ", path, place.line, place.column);
        content = format("%.*s%s", (int)(mark - content), content, mark + 1);
    }
    write_file(join_path(scratch, path), content, strlen(content));
}

static const char *put_files(const char *scratch, const Case *test) {
    const char *marked = NULL;
    put(scratch, "first/family/sum.h",
        format("namespace sum {\n%s\ninline auto rules() {\n%s\n}\n}\n", or_else(test->op, usual_op),
               or_else(test->rules, "")),
        &marked);
    put(scratch, "first/family/plain.cu",
        format("namespace sum::plain {\n__global__ void idle() {}\n%s\nauto recipe() {\n%s\n}\n}\n",
               or_else(test->template, ""), or_else(test->recipe, "")),
        &marked);
    put(scratch, "keys.yaml", format("kernels: [{op: sum, %s}]\n", or_else(test->key, "")), &marked);
    for (size_t i = 0; i < sizeof test->files / sizeof *test->files && test->files[i][0]; i++)
        put(scratch, test->files[i][0], test->files[i][1], &marked);
    make_folders(join_path(scratch, "second"));
    return marked;
}

static void add_variant(Variants *variants, const Case *test, const Request *request, const Template *template) {
    Variant *variant = NEW(Variant);
    pack_target target = {test->sm ? test->sm : 80, 0};
    *variant =
        (Variant){format("v%zu", variants->count), template, request->bounds, .target = target, .architecture = target};
    if (test->pinned.name)
        PUSH(variant->pinned_knobs, test->pinned);
    PUSH(*variants, variant);
}

static void run_front_end(const Case *test) {
    TemplateSearch search = {WORDS("first", "second"), builtin_templates(), WORDS("headers"), WORDS("DEFINED=7")};
    Catalog *catalog = open_catalog(&search);
    printf("ops: %s\n", join_words(op_names(catalog)));
    Manifest manifest = read_manifest("keys.yaml");
    Requests requests = expand_manifest(&manifest, catalog, 1000);
    const Op *op = requests.items[0].op;
    describe_op(op);

    Variants variants = {0};
    for (size_t i = 0; i < requests.count; i++) {
        for (size_t j = 0; j < op->templates.count; j++)
            add_variant(&variants, test, &requests.items[i], op->templates.items[j]);
        if (op->reference)
            add_variant(&variants, test, &requests.items[i], op->reference);
    }
    specialise(catalog, variants);
    for (size_t i = 0; i < variants.count; i++)
        describe_variant(variants.items[i]);
    if (test->then)
        test->then(variants);
}

static void ignore_line(const char *line, void *context) { (void)line, (void)context; }

static Text run_apart(const char *scratch, const Case *test, int *status) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (chdir(scratch) != 0 || !freopen("output", "a", stdout) || dup2(fileno(stdout), STDERR_FILENO) < 0)
            _exit(2);
        run_front_end(test);
        exit(0);
    }
    assert_int_equal(waitpid(child, status, 0), child);
    Text output = {0};
    assert_true(read_file(join_path(scratch, "output"), &output));
    return output;
}

void check_case(Case test) {
    assert_non_null(getenv("KILN_SOURCE_DIR"));
    char scratch[] = "front-XXXXXX";
    assert_non_null(mkdtemp(scratch));
    const char *marked = put_files(scratch, &test);
    int status;
    Text output = run_apart(scratch, &test, &status);
    run_program((const char *[]){find_on_path("rm"), "-r", scratch, NULL}, ignore_line, NULL);

    const char *wrong = NULL;
    bool should_fail = marked || strncmp(test.says[0], "error: ", strlen("error: ")) == 0;
    if (!WIFEXITED(status) || WEXITSTATUS(status) != should_fail || strstr(output.data, "Sanitizer") ||
        strstr(output.data, "runtime error"))
        wrong = should_fail ? "an error" : "success";
    if (marked && !strstr(output.data, marked))
        wrong = marked;
    for (size_t i = 0; i < sizeof test.says / sizeof *test.says && test.says[i]; i++) {
        bool is_unwanted = test.says[i][0] == '!';
        if ((strstr(output.data, test.says[i] + is_unwanted) != NULL) == is_unwanted)
            wrong = test.says[i];
    }
    if (wrong) {
        fprintf(stderr, "expected %s\nin the case of \"%s\", but got:\n%s", wrong, test.says[0], output.data);
        _fail(__FILE__, __LINE__);
    }
}
