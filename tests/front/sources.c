/* Finding ops and templates, and expanding their includes. */
#include "fixture.h"

static void finds_ops_and_templates(void **state) {
    (void)state;
    CHECK(.files = {{"second/more.h",
                     "namespace helpers { constexpr int In = 1; }\n// namespace old { In x{f32, {1}}; }\n"
                     "namespace fill { Out y{f32, {4}}; }\nnamespace zero { Out y{f32, {}}; }"},
                    {"second/fast.cu", "namespace sum::fast { constexpr int priority = 2;\n"
                                       "constexpr bool architecture_specific = true; auto recipe() {} }"},
                    {"first/other/a.cu", "namespace sum::another { auto recipe() {} }"},
                    {"first/other/b.cu", "namespace sum::reference { auto recipe() {} }"}},
          .says = {"ops: sum, fill, zero", "templates: fast:2a another:0 plain:0 and a reference"});
    CHECK(.files = {{"second/broken.h", "namespace broken { Out y{f32, {nonsense}}; }"}}, .says = {"v0 serves"});
    CHECK(.files = {{"first/build/CMakeCache.txt", ""}, {"first/build/x.h", "namespace stray { Out y{f32, {1}}; }"}},
          .says = {"v0 serves", "!stray"});
}

static void hides_later_folders(void **state) {
    (void)state;
    CHECK(.files = {{"second/sum.h", "namespace sum { Out other{f32, {1}}; }"},
                    {"second/old.cu", "namespace sum::old { }"}},
          .says = {"templates: plain:0\n", "!other"});
    CHECK(.files = {{"second/plain.cu", "namespace sum::plain { constexpr int priority = 5; }"}},
          .says = {"templates: plain:0\n"});
}

static void refuses_misplaced_files(void **state) {
    (void)state;
    CHECK(.files = {{"first/family/x.cu", "namespace @sun::x { }"}}, .says = {"no op 'sun'; did you mean 'sum'?"});
    CHECK(.files = {{"first/family/x.cu", "@__global__ void k() {}"}}, .says = {"needs a 'namespace OP::NAME'"});
    CHECK(.files = {{"first/family/x.cu", "namespace sum::a { }\nnamespace @sum::b { }"}},
          .says = {"already has sum::a"});
    CHECK(.files = {{"first/family/x.cu", "namespace @sum::plain { }"}},
          .says = {"'sum::plain' is already declared in 'first/family/plain.cu'"});
    CHECK(.files = {{"first/other/x.h", "\nnamespace @sum { Out y{f32, {1}}; }"}},
          .says = {"'sum' is already declared"});
    CHECK(.files = {{"first/family/x.cu", "namespace @sum::new_one { }"}},
          .says = {"sum::new_one has no 'auto recipe()'"});
    CHECK(.files = {{"first/family/x.cu", "namespace sum::new_one { void @recipe() {} }"}},
          .says = {"write this as 'auto recipe() { ... }'"});
    CHECK(.template = "constexpr int @priority = n.typical;", .says = {"the same in every variant"});
}

static void expands_includes(void **state) {
    (void)state;
    CHECK(.op = "#include \"fields.cuh\"\nOut y{f32, {n}};",
          .template = "#include <unknown/header.h>\n#include <mine.h>\n#include \"once.cuh\"\n#include \"once.cuh\"\n"
                      "/*\n#include \"absent.cuh\"\n*/ constexpr auto text = R\"(\n#include \"absent.cuh\"\n)\";",
          .recipe = "launch(idle, n, threads + mine + DEFINED);",
          .files = {{"first/family/fields.cuh", "\xef\xbb\xbf"
                                                "Dim n;\r\n"},
                    {"second/once.cuh", "#pragma once\nconstexpr int threads = 1'00;"},
                    {"headers/mine.h", "#include <vector>\nconstexpr int mine = 20;"}},
          .says = {"grid [n, 1, 1] block [127, 1, 1]"});
    CHECK(.files = {{"first/family/sum.h",
                     "#ifndef SUM_H\n#define SUM_H\nnamespace sum { Dim n; Out y{f32, {n}}; }\n#endif"},
                    {"first/family/plain.cu",
                     "#include \"sum.h\"\n#include \"kiln/language.cuh\"\n"
                     "namespace sum::plain { __global__ void k() {} auto recipe() { launch(k, n, 1); } }"}},
          .key = "n: [3, 4]", .says = {"grid [3, 1, 1]", "grid [4, 1, 1]"});
}

static void keeps_odd_file_names_as_text(void **state) {
    (void)state;
    CHECK(.files = {{"first/new\nline \"$é\"/t.cu", "namespace sum::odd { auto recipe() {} }"}}, .says = {"v1 serves"});
}

static void refuses_bad_includes(void **state) {
    (void)state;
    CHECK(.template = "#include @\"sun.h\"", .says = {"no file 'sun.h'", "did you mean 'sum.h'?"});
    CHECK(.template = "#include @<kiln/tpyes.cuh>", .says = {"did you mean 'types.cuh'?"});
    CHECK(.op = "#include @\"arguments.cuh\"", .says = {"no file 'arguments.cuh'"});
    CHECK(.template = "#include @NAME", .says = {"write the file's name here"});
    CHECK(.template = "#include \"a.cuh\"",
          .files = {{"first/family/a.cuh", "#include @\"a.cuh\"\n#include \"a.cuh\""}},
          .says = {"nested more than 16 deep"});
    CHECK(.template = repeat("#include \"a.cuh\"\n", 20), .files = {{"first/family/a.cuh", format("%*s", 1 << 20, "")}},
          .says = {"error: the includes add up to over 16 MiB"});
}

static void points_at_the_real_file(void **state) {
    (void)state;
    CHECK(.template = "#include \"a \\b.cuh\"",
          .files = {{"first/family/a \\b.cuh", "\nconstexpr int size = 1, twice = 2 * @sise;"}},
          .says = {"did you mean 'size'?"});
    CHECK(.template = "#if 0\n#include \"a.cuh\"\n#endif", .recipe = "@requre(n > 0);",
          .files = {{"first/family/a.cuh", "\n\n\n"}}, .says = {"did you mean 'require'?"});
    CHECK(.template = "__global__ void k(@Element<Type(0)> *x) {}", .says = {"undefined template"});
    CHECK(.template = "constexpr int @size = n;", .says = {"use its .typical", "(in sum::plain, for sum on sm_80)"});
}

static void explains_usual_mistakes(void **state) {
    (void)state;
    CHECK(.files = {{"first/family/x.cu", "namespace sum::open @{\n__global__ void k() {\nauto recipe() {}\n}"}},
          .says = {"never closed"});
    CHECK(.files = {{"first/family/x.cu", "namespace sum::shut {\n__global__ void k() {}}\nauto recipe() { n; }\n@}"}},
          .says = {"closes nothing"});
    CHECK(.template = "#if 1\nstruct A {\n#else\nstruct B {\n#endif\n};", .recipe = "@requre(n > 0);",
          .says = {"did you mean 'require'?"});
    CHECK(.files = {{"first/family/x.cu", "namespace sum::other { auto @recipie() {} }"}},
          .says = {"did you mean 'recipe'?"});
    CHECK(.files = {{"first/family/sum.h", "namespace sum { Out y{f32, {1}}; auto @rule() {} }"}},
          .says = {"did you mean 'rules'?"});
    CHECK(.files = {{"first/family/sum.h", "namespace sum { Out y{f32, {1}}; constexpr int tiles() { return 2; } }"}},
          .says = {"v0 serves"});
    CHECK(.template = "constexpr int priorty = 1;",
          .says = {"warning: 'priorty' means nothing to kilnc; did you mean 'priority'?"});
    CHECK(.recipe = "idle<<@<1, 1>>>();", .says = {"launch(kernel, grid, block)"});
    CHECK(.op = "Dim n, @N; Out y{f32, {n}};", .says = {"cannot tell 'N' from 'n'"});
    CHECK(.op = "enum E { a, A }; constexpr E e = one_of({a, @A}); Out y{f32, {1}};",
          .says = {"cannot tell 'A' from 'a'"});
    CHECK(.op = "Dim @general; Out y{f32, {1}};", .says = {"its own meaning in a manifest"});
}

static void does_without_headers_that_it_cannot_read(void **state) {
    (void)state;
    const char *library = "#include <vector>\nnamespace library { std::vector<int> all; constexpr int size = 3; }";
    CHECK(.template = "#include <library.h>\n#include <mine.h>\nusing namespace library; // at last\n"
                      "namespace brief = library;\nusing library::size;\nusing Tile =\n library::Tile<4>;\n"
                      "__device__ void fill(Tile tile) {}",
          .recipe = "launch(idle, mine, 1);",
          .files = {{"headers/library.h", library}, {"headers/mine.h", "constexpr int mine = 20;"}},
          .says = {"grid [20, 1, 1]"});
    CHECK(.template = "#include <library.h>", .recipe = "launch(idle, @library::size, 1);",
          .files = {{"headers/library.h", library}},
          .says = {"kilnc does not read <library.h> (headers/library.h:2: "});
    CHECK(.template =
              "#include <stddef.h>\nusing Count = max_align_t;\nstruct S { @Count n; }; __global__ void k(S s) {}",
          .recipe = "launch(k, 1, 1);", .says = {"kilnc does not read <stddef.h>"});
    CHECK(.template = "#include <cub/cub.cuh>\nusing Storage = cub::Sum<4>::Storage;",
          .recipe = "launch(idle, 1, 1, shared(sizeof(@Storage)));", .says = {"kilnc does not read <cub/cub.cuh>"});
    CHECK(.template = "#include <stddef.h>\nusing Value = @Elemnt<dtype>;", .says = {"did you mean 'Element'?"});
    CHECK(.template = "#include <cuda_fp16.h>", .files = {{"headers/cuda_fp16.h", "struct __half {};"}},
          .says = {"v0 serves"});
}

static void leaves_device_code_to_nvcc(void **state) {
    (void)state;
    CHECK(.template = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
                      "__device__ void meet(cg::thread_block block) {}\n"
                      "__device__ auto lane() { return __shfl_sync(~0u, threadIdx.x, 0) + make_float2(1, 2).x; }\n"
                      "template <class T> __device__ __forceinline__ auto root(T x) { return x + std::sqrt(2.0); }",
          .says = {"v0 serves"});
    CHECK(.template = "__host__ __device__ constexpr int64_t small(int64_t a) { return std::min(a, 4); }",
          .recipe = "launch(idle, small(n), 1);",
          .says = {"error: this uses device code that kilnc cannot read, at first/family/plain.cu:3"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_ops_and_templates),      cmocka_unit_test(hides_later_folders),
        cmocka_unit_test(refuses_misplaced_files),      cmocka_unit_test(expands_includes),
        cmocka_unit_test(keeps_odd_file_names_as_text), cmocka_unit_test(refuses_bad_includes),
        cmocka_unit_test(points_at_the_real_file),      cmocka_unit_test(leaves_device_code_to_nvcc),
        cmocka_unit_test(explains_usual_mistakes),      cmocka_unit_test(does_without_headers_that_it_cannot_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
