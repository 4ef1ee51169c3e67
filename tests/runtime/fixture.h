/* The op that the tests share:
 *
 *     shade dtype=f32 mode=plain m n stride=n sum_dtype=(f64 for f64, else f32)        n must be positive
 *     x [m, n], bias? [n]  ->  y [m, n] (may be x), low? [m], high? [m] (both or neither)
 *     gain=1 in [0, 10], of sum_dtype; rounds, an i16
 */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "builder.h"
#include "plan.h"
#include "stand_in.h"

enum { DTYPE, MODE, M, N, STRIDE, SUM_DTYPE };
enum { PLAIN, FANCY = 7 };
enum { X, BIAS, Y, LOW, HIGH, GAIN, ROUNDS };

/* Begins a pack with the op and no variant. */
void begin_shade(void);

/* The op with a record of every kind: a variant for n=64 that needs an aligned x, then a general one. */
void build_full_pack(void);

/* Open the pack that has been built, and look a key up in it. The test's teardown frees both. */
kiln_pack *finish_pack(void);
kiln_plan *look_up(const char *key);
kiln_status try_look_up(const char *key);

int tear_down(void **state);
#define TEST(function) cmocka_unit_test_teardown(function, tear_down)

/* Device pointers that nothing follows. */
#define AT(address) kiln_pointer(address)
#define WORKSPACE AT(0x900000)
#define USUAL kiln_buffer("x", AT(0x1000)), kiln_buffer("y", AT(0x2000)), kiln_scalar("rounds", 3)
#define ARGS(...) (kiln_arg[]){__VA_ARGS__}, sizeof((kiln_arg[]){__VA_ARGS__}) / sizeof(kiln_arg)
#define LAUNCH(plan, ...) kiln_launch(plan, ARGS(__VA_ARGS__), WORKSPACE, kiln_workspace_bytes(plan), NULL)

const char *variant_of(const kiln_plan *plan);

/* Prints the last error if it lacks the text. */
bool error_has(const char *text);

#define assert_ok(call) assert_string_equal((call) == KILN_OK ? "" : kiln_last_error(), "")
#define assert_fails(call, status, text)                                                                               \
    do {                                                                                                               \
        assert_int_equal(call, status);                                                                                \
        assert_true(error_has(text));                                                                                  \
    } while (0)

#endif
