/* Reading an op's header. */
#include "fixture.h"

static void reads_fields_and_arguments(void **state) {
    (void)state;
    CHECK(.op = "enum Layout { rows = 3, columns };\nconstexpr Type floats[] = {f32, f64};\n"
                "constexpr Type dtype = kiln::one_of(floats, f32), wide = dtype == f64 ? f64 : f32, out = one_of({f32, "
                "f64}, wide);\n"
                "constexpr Layout layout = one_of({rows, columns});\nDim h, /* wide */\n w = h, stride = 1;\n"
                "constexpr int64_t steps(int64_t size, int64_t by) { return (size - 1) / by + 1; }\n"
                "In x{dtype, {layout == rows ? h : w, steps(w, stride) * size_of(wide)}};\nOut y{out, {}};",
          .rules = "sample(h, 7);", .key = "layout: rows, h: 5", .recipe = "launch(idle, {h, w, stride}, layout);",
          .says = {"field out f32:3 f64:4 default=((dtype == 4) ? 4 : 3)", "field layout rows:3 columns:4 default=none",
                   "field h default=none sample=7\nfield w default=h sample=64\nfield stride default=1",
                   "In x dtype [((layout == 3) ? h : w), ((((w + -1) / stride) + 1) * ", "Out y out [] flags=0",
                   "grid [5, 5, 1] block [3, 1, 1]"});
    CHECK(.op = "Dim n; In a{f16, {n}, optional}; InOut b(u8, {2, n}, seldom); Scalar s{i32}, t{f64, 1.0 / 8};",
          .says = {"In a 1 [n] flags=1", "InOut b 6 [2, n] flags=3", "Scalar s 9 [] flags=0",
                   "Scalar t 4 [] flags=1 default=0.125"});
}

static void lets_the_key_choose_a_rank(void **state) {
    (void)state;
    CHECK(.op = "enum Span { one = 1, row, all }; constexpr Span span = one_of({one, row, all}, row); Dim m, n;\n"
                "inline auto spanned() { if (span == one) return Extents{}; "
                "return span == row ? Extents{n} : Extents{m, n}; }\n"
                "In x{f32, span == row ? Extents{m, n} : Extents{n, m}}; Out y{f32, spanned(), optional};",
          .recipe = "Workspace w{f32, spanned()};", .key = "m: 3, n: 5",
          .says = {
              "Out y 3 [((span == 1) ? 1 : ((span == 2) ? n : m)), ((span == 1) ? 1 : ((span == 2) ? 1 : n))] flags=1",
              "rank y 0 0..0 if (((span == 1) ? 0 : ((span == 2) ? 1 : 2)) == 0)",
              "rank y 1 0..0 if (((span == 1) ? 0 : ((span == 2) ? 1 : 2)) == 1)", "!rank y 2", "!rank x",
              "buffer w 20\n"});
    CHECK(.op = "In x{f32, {1}, optional}; Out y{f32, @given(x) ? Extents{2} : Extents{2, 1}};",
          .says = {"not on 'given' or 'aligned'"});
    CHECK(.recipe = "Workspace w{f32, m > 1 ? Extents{3} : Extents{3, n}};",
          .says = {"buffer w (((1 < m) ? 1 : n) * 12)"});
    CHECK(.recipe = "TensorMap @t{x, m > 1 ? Extents{m, n} : Extents{n}, {n, 1}, {8, 8}};", .sm = 90,
          .says = {"a TensorMap's rank may depend on the key's choices"});
}

static void reads_rules(void **state) {
    (void)state;
    CHECK(.rules = "require(n  % 2 == /* even */ 0); if (m > 1) require(given(bias), \"m={m} needs it\");\n"
                   "flops(m); if (dtype == f64) flops(2 * m);",
          .says = {"require ((n % 2) == 0): n % 2 == 0\n", "require ((m <= 1) || given(bias)): m={m} needs it",
                   "flops ((dtype == 4) ? (m * 2) : m)"});
    CHECK(.rules = "positive(scale); test_range(x, -2, 1 << 4); may_alias(y, bias); invariant(y, n);\n"
                   "if (dtype == f16) tolerance(y, 1e-3); else domain(scale, 0.5f, INFINITY);",
          .says = {"domain scale 0 4.94066e-324..1.79769e+308 if 1", "test_range x 0 -2..16", "may_alias y 1 ",
                   "invariant y 2 ", "tolerance y 0 0..0.001 if (dtype == 1)",
                   "domain scale 0 0.5..inf if (dtype != 1)"});
    CHECK(.rules = "if (m > 1) test_member(x, 2 * n, 6, dtype, -1, 0.5);",
          .says = {"test_member x 0 -1..0.5 if ", "member [(n * 2), 6, dtype]"});
    CHECK(.rules = "@test_member(x, 8, given(bias), f16, 0, 1);",
          .says = {"may depend on the key, but not on 'given'"});
    CHECK(.rules = "if (m > 1) row_stride(x, n + 8);", .says = {"row_stride x 0 0..0 if (1 < m)\nstride (n + 8)"});
    CHECK(.op = "Dim n; Out y{f32, {n}};\ninline auto around_zero(const Tensor &t, float reach = 3) { test_range(t, "
                "-reach, reach); }",
          .rules = "around_zero(y);", .says = {"test_range y 0 -3..3"});
}

static void never_folds_a_placeholder(void **state) {
    (void)state;
    const char *op = "constexpr Type dtype = one_of({f16, f32}, f32); Dim n; Out y{dtype, {n}};\n"
                     "using T = Element<dtype>;\ntemplate <Type t> constexpr int lanes() { return 16 / size_of(t); }\n"
                     "template <Type t> struct Traits { static constexpr int bits = t; };";
    CHECK(.op = op, .rules = "flops(n * @sizeof(T));", .says = {"only as an integer"});
    CHECK(.op = op, .rules = "flops(@n.typical);", .says = {"only as an integer"});
    CHECK(.op = op, .rules = "flops(@lanes<dtype>());", .says = {"only as an integer"});
    CHECK(.op = op, .rules = "flops(@Traits<dtype>::bits);", .says = {"only as an integer"});
    CHECK(.op = op, .rules = "tolerance(y, @dtype == f16 ? 0.1 : 0.2);", .says = {"only integers can be chosen"});
    CHECK(.op = op, .rules = "flops(n * sizeof(float) * lanes<f16>());", .says = {"flops (n * 32)"});
    CHECK(.rules = "require(@target.sm > 80);", .says = {"'target' is for templates"});
    CHECK(.rules = "require(@device.sm > 80);", .says = {"'device' is for recipes"});
}

static void refuses_bad_fields(void **state) {
    (void)state;
    CHECK(.op = "constexpr int size = one_of({@1, 2}); Out y{f32, {1}};", .says = {"must be an enumerator"});
    CHECK(.op = "enum E { a, b = 0 }; constexpr E e = one_of({a, @b}); Out y{f32, {1}};",
          .says = {"same value as the choice 'a'"});
    CHECK(.op = "enum E { a = 1L << 40 }; constexpr E e = one_of({@a}); Out y{f32, {1}};", .says = {"fit in 32 bits"});
    CHECK(.op = "constexpr Type t = one_of({f16}, @f32); Out y{t, {1}};", .says = {"not one of the choices"});
    CHECK(.op = "Dim @n = -1; Out y{f32, {n}};", .says = {"cannot be negative"});
    CHECK(.op = "#define FIELDS Dim n;\n@FIELDS Out y{f32, {n}};", .says = {"a macro cannot declare a key field"});
    CHECK(.op = format("%s Dim @last; Out y{f32, {1}};", repeat("Dim d$;", 32)), .says = {"at most 32 key fields"});
}

static void refuses_bad_arguments(void **state) {
    (void)state;
    CHECK(.op = format("%s Out @y{f32, {1}};", repeat("In x${f32, {1}};", 32)), .says = {"at most 32 arguments"});
    CHECK(.op = "Out y{f32, {1, 1, 1, 1, 1, 1, 1, 1, 1}};", .says = {"error: no matching constructor"});
    CHECK(.op = "In x{f32, {1}, optional}; Out y{f32, @{given(x)}};", .says = {"not on 'given' or 'aligned'"});
    CHECK(.op = "Dim n; Out y{f32, {n}, @n > 1 ? optional : required};",
          .says = {"'required', 'optional' or 'seldom'"});
    CHECK(.op = "Out y{f32, {1}}, @z = y;", .says = {"declare an argument as"});
    CHECK(.op = "Scalar @s{f16};", .says = {"cannot be a 16-bit float"});
    CHECK(.op = "Dim n; Out @y{n > 1 ? f32 : f64, {n}};", .template = "__global__ void k(float *y) {}",
          .recipe = "launch(k, 1, 1);", .says = {"from the key's choices alone"});
}

static void refuses_bad_rules(void **state) {
    (void)state;
    CHECK(.rules = "require(n > 0, @\"{dtyp} is wrong\");", .says = {"no key field 'dtyp'; did you mean 'dtype'?"});
    CHECK(.rules = "may_alias(@x, y);", .says = {"'may_alias' takes an output here, and 'x' is an input"});
    CHECK(.rules = "@domain(scale, 2, 1);", .says = {"the range from 2 to 1 is empty"});
    CHECK(.rules = "if (given(bias)) @tolerance(y, 0.1);", .says = {"'tolerance' may depend on the key, but not on"});
    CHECK(.rules = "invariant(y, @dtype);", .says = {"'invariant' takes a dimension"});
    CHECK(.rules = "@row_stride(x, given(bias));", .says = {"'row_stride' may depend on the key, but not on"});
    CHECK(.op = "Out y{f32, {}};", .rules = "row_stride(@y, 2);", .says = {"'y' has no extents, and so no rows"});
    CHECK(.rules = "@sample(n, m);", .says = {"a sample size is a constant"});
    CHECK(.rules = "@sample(x, 1);", .says = {"argument 1 of 'sample' is not what it takes"});
    CHECK(.rules = "@shared(1);", .says = {"'shared' belongs in a template's recipe"});
    CHECK(.rules = "Workspace @w{f32, {1}};", .says = {"belongs in a recipe"});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_fields_and_arguments),
                                       cmocka_unit_test(lets_the_key_choose_a_rank),
                                       cmocka_unit_test(reads_rules),
                                       cmocka_unit_test(never_folds_a_placeholder),
                                       cmocka_unit_test(refuses_bad_fields),
                                       cmocka_unit_test(refuses_bad_arguments),
                                       cmocka_unit_test(refuses_bad_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
