/* Binding a kernel's parameters by their names. */
#include "fixture.h"

static void binds_each_kind(void **state) {
    (void)state;
    CHECK(.template =
              "__global__ void k(Size<m> m, Size<n> n, const Element<dtype> *__restrict__ x, float scale, float *y) {}",
          .recipe = "launch(k, 1, 1);", .key = "dtype: f16, m: 3",
          .says = {"parameters {1} {8; 0+8 signed n} {8; 0+8 argument 0} {4; 0+4 argument 2} {8; 0+8 argument 3}\n"});
    CHECK(.template = "struct Pair { float a, b; };\n__global__ void k(uint16_t m, bool n, Type dtype, const double "
                      "*a, void *b, Pair *c, const __grid_constant__ TensorMap t) {}",
          .recipe = "auto m = 7; Workspace a{f64, {1}}, b{u8, {1}}, c{f32, {2}}; TensorMap t{x, {n}, {1}, "
                    "{8}};\nlaunch(k, 1, 1);",
          .sm = 90,
          .says = {"{2; 0+2 unsigned 7} {1; 0+1 unsigned (n != 0)} {4; 0+4 unsigned 3} {8; 0+8 buffer 0} {8; 0+8 "
                   "buffer 1} {8; 0+8 buffer 2} {128; 0+128 map 0}"});
    CHECK(.files = {{"first/family/r.cu",
                     "namespace sum::reference { __global__ void k(Exact *y) {} auto recipe() { launch(k, 1, 1); } }"}},
          .says = {"{8; 0+8 exact 3}"});
}

static void scopes_variables(void **state) {
    (void)state;
    CHECK(.template = "__global__ void k(int outer, int inner, const float *from) {}\nauto start(const Tensor &from) { "
                      "auto inner = 2; launch(k, 1, 1); }",
          .recipe = "auto outer = 1, inner = 9; start(bias);",
          .says = {"{4; 0+4 signed 1} {4; 0+4 signed 2} {8; 0+8 argument 1}"});
    CHECK(.template = "__global__ void k(int @inner) {}\nauto prepare() { auto inner = 2; }",
          .recipe = "prepare(); { auto inner = 3; } launch(k, 1, 1);",
          .says = {"'inner' is not a variable of the recipe"});
}

static void binds_structs(void **state) {
    (void)state;
    CHECK(.template = "struct Sizes { Size<sum::m> m; Size<sum::n> n; };\nstruct Output { float *y; };\n"
                      "template <class T> struct Call : Output { const T *x; Sizes sizes; float scale; };\n__global__ "
                      "void k(Call<float>) {}",
          .recipe = "launch(k, 1, 1);", .key = "m: 3",
          .says = {"{40; 0+8 argument 3; 8+8 argument 0; 24+8 signed n; 32+4 argument 2}"});
    CHECK(.template = "template <class T> struct A { T n; }; template <class T> struct B : A<T> {};\n__global__ void "
                      "k(B<int> @b) {}",
          .recipe = "launch(k, 1, 1);", .says = {"depends on a template parameter"});
    CHECK(.template = "union U { int m, n; }; __global__ void k(U @u) {}", .recipe = "launch(k, 1, 1);",
          .says = {"a union cannot be bound"});
    CHECK(.template = "struct S { int @m : 3; }; __global__ void k(S s) {}", .recipe = "launch(k, 1, 1);",
          .says = {"a bit-field cannot be bound"});
}

static void lays_out_only_what_is_certain(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"struct A { int m; }; struct B { int n; }; struct S : A, B {}; __global__ void k(S @s) {}", "only one base"},
        {"struct A { int m; }; struct S : virtual A {}; __global__ void k(S @s) {}", "nothing virtual"},
        {"struct A { int m; }; template <int> struct S : A { virtual ~S(); }; __global__ void k(S<1> @s) {}",
         "nothing virtual"},
        {"struct A { int m; }; template <int> struct alignas(16) S : A { int n; }; __global__ void k(S<1> s) {}",
         "{16; 0+4 signed m; 4+4 signed n}"},
        {"struct A { int m; }; template <int> struct S : A { int n; }; template struct S<1>; __global__ void k(S<1> s) "
         "{}",
         "{8; 0+4 signed m; 4+4 signed n}"},
        {"struct A { int m; }; template <int> struct S : A {}; template <> struct S<1> {}; __global__ void k(S<1> s) "
         "{}",
         "parameters {1}"},
        {"struct A { int m; }; template <class> struct S {}; template <class T> struct S<T *> : A {}; __global__ void "
         "k(S<int *> s) {}",
         "{4; 0+4 signed m}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK(.template = cases[i][0], .recipe = "launch(k, 1, 1);", .says = {cases[i][1]});
}

static void checks_constants(void **state) {
    (void)state;
    const char *launch = "auto tiles = ceil_div(n, 8); launch(k, 1, 1);";
    CHECK(.template = "__global__ void k(Fixed<2> @tiles) {}", .recipe = launch, .key = "n: 24",
          .says = {"as the constant 2, but it is 3"});
    CHECK(.template = "__global__ void k(Fixed<2> @n) {}", .recipe = launch, .says = {"but it is a run-time value"});
    CHECK(.template = "__global__ void k(Fixed<2> tiles) {}", .recipe = launch,
          .says = {"require ((n ceil_div 8) == 2): the kernel is compiled for tiles=2"});
    CHECK(.template = "__global__ void k(int8_t @n) {}", .recipe = launch, .key = "n: [127, 128]",
          .says = {"'n' is 128, which does not fit in 'signed char'"});
}

static void checks_names_and_types(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"__global__ void k(const float *@bais) {}", "did you mean 'bias'?"},
        {"__global__ void k(int@) {}", "this has none"},
        {"__global__ void k(float *@x) {}",
         "'x' is an In of f32, so its type must be 'const Element<f32> *', not 'float *'"},
        {"__global__ void k(const half *@x) {}", "'x' is an In of f32"},
        {"__global__ void k(const float *@y) {}", "'y' is an Out of f32"},
        {"__global__ void k(float @y) {}", "'y' is an Out of f32"},
        {"__global__ void k(double @scale) {}", "'scale' is a Scalar of f32"},
        {"__global__ void k(float @n) {}", "must be an integer type"},
        {"__global__ void k(int *@w) {}", "'w' is a Workspace of f32"},
        {"__global__ void k(void *@t) {}", "'t' is a TensorMap"},
        {"__global__ void k(float @ratio) {}", "only an integer, a Workspace or a TensorMap"},
        {"__global__ void k(Exact *@y) {}", "only for the outputs of a reference"},
        {"void @k() {}", "is not __global__"},
        {"static __global__ void @k() {}", "is static or in an unnamed namespace"},
        {"namespace { __global__ void @k() {} }", "is static or in an unnamed namespace"},
        {"extern \"C\" __global__ void @k() {}", "is extern \"C\""},
        {"template <int> __global__ void @any() {} constexpr auto k = any<1>;", "is a function template"},
        {"struct alignas(8192) Big { int n; }; __global__ void k(Big @big) {}", "at most 4096 bytes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK(.template = cases[i][0], .sm = 90, .says = {cases[i][1]},
              .recipe = "auto ratio = 0.5; Workspace w{f32, {1}}; TensorMap t{x, {n}, {1}, {8}}; launch(k, 1, 1);");
    CHECK(.template = format("__global__ void @k(%s int n) {}", repeat("Fixed<1> p$, ", 64)),
          .recipe = "launch(k, 1, 1);", .says = {"at most 64 parameters"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binds_each_kind),  cmocka_unit_test(scopes_variables),
        cmocka_unit_test(binds_structs),    cmocka_unit_test(lays_out_only_what_is_certain),
        cmocka_unit_test(checks_constants), cmocka_unit_test(checks_names_and_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
