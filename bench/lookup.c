/* bench_lookup [PACK KEY]: the host's time for a lookup and a launch, against the stand-in driver.
 *
 * With no arguments it makes up a pack of 10,000 variants. The op is shaped like a norm: 8 fields, 16 arguments,
 * specialised variants that need aligned pointers, and a general variant with a program of 60 steps, a workspace and
 * three launches. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "builder.h"
#include "plan.h"

enum { VARIANTS = 10000, CALLS = 20000, ROUNDS = 51, TENSORS = 10, ARGUMENTS = 16 };
enum { DTYPE, LAYOUT, N, C, SPATIAL, PARAM_DTYPE, ACT, STAT_DTYPE, FIELDS };

static const char *const argument_names[ARGUMENTS] = {
    "x",           "y",       "residual", "scale",    "bias",  "save_mean", "save_inv_std", "running_mean",
    "running_var", "weights", "eps",      "momentum", "alpha", "beta",      "slope",        "param_alpha"};

static kiln_pack *pack;
static const char *key_text = "norm n=8 c=64 spatial=784";
static kiln_key key;
static kiln_device device;
static kiln_plan_storage storage;
static kiln_plan *plan;
static kiln_arg args[ARGUMENTS];

/* ---- The pack ---- */

static void add_type_field(const char *name, pack_slot default_value) {
    add_field(name, default_value);
    for (kiln_type type = KILN_F16; type <= KILN_F64; type++)
        add_choice(kiln_type_name(type), (int32_t)type);
}

static void add_norm_op(void) {
    pack_op *op = add_op("norm");
    pack_slot wide = choose(step(PACK_EQUAL, DTYPE, number(KILN_F64)), number(KILN_F64), number(KILN_F32));
    add_type_field("dtype", number(KILN_F32));
    add_field("layout", number(0));
    add_choice("nchw", 0);
    add_field("n", PACK_NONE);
    add_field("c", PACK_NONE);
    add_field("spatial", PACK_NONE);
    add_type_field("param_dtype", wide);
    add_field("act", number(0));
    add_choice("none", 0);
    add_type_field("stat_dtype", wide);
    add_requirement(step(PACK_LESS, number(0), C), "c must be positive");
    add_requirement(step(PACK_LESS, number(0), SPATIAL), "spatial must be positive");
    op->flops = step(PACK_MULTIPLY, step(PACK_MULTIPLY, step(PACK_MULTIPLY, N, C), SPATIAL), number(8));
    for (int i = 0; i < ARGUMENTS; i++) {
        add_argument(argument_names[i],
                     i >= TENSORS ? PACK_SCALAR
                     : i == 1     ? PACK_OUT
                                  : PACK_IN,
                     PACK_OPTIONAL, i < 3 ? DTYPE : wide);
        for (pack_slot extent = i < 3 ? N : SPATIAL; i < TENSORS && extent <= SPATIAL; extent++)
            add_extent(extent);
    }
    add_property((pack_property){PACK_DOMAIN, TENSORS, 0, number(1), 0, 1});
}

/* A chain of dependent steps, in the mix that recipes have, whose result is a small positive number. */
static pack_slot add_arithmetic(int steps) {
    pack_slot value = step(PACK_MULTIPLY, N, C);
    for (int i = 0; i < steps / 6; i++) {
        pack_slot tiles = step(PACK_CEIL_DIVIDE, step(PACK_ADD, value, SPATIAL), number(32));
        pack_slot limit = step(PACK_MULTIPLY, PACK_FIRST_FACT + PACK_FACT_MULTIPROCESSORS, number(4));
        value = choose(step(PACK_LESS, N, limit), step(PACK_MINIMUM, tiles, limit), limit);
    }
    return value;
}

static void add_norm_launch(pack_slot blocks) {
    add_launch("kernel", blocks, number(256));
    for (uint32_t field = N; field <= SPATIAL; field++)
        add_parameter(PACK_FROM_SIGNED, field, 8);
    for (uint32_t i = 0; i < 12; i++)
        add_parameter(PACK_FROM_ARGUMENT, i, i < TENSORS ? 8 : 4);
}

static void fix_choices(void) {
    fix_field(DTYPE, KILN_F32);
    fix_field(LAYOUT, 0);
    fix_field(PARAM_DTYPE, KILN_F32);
    fix_field(ACT, 0);
    fix_field(STAT_DTYPE, KILN_F32);
}

static int64_t channels_of(int shape) { return 8 + 8 * (shape % 100); }
static int64_t plane_of(int shape) { return 16 + 16 * (shape / 100); }

static void build_pack(void) {
    begin_pack();
    add_norm_op();
    for (int shape = 0; shape < VARIANTS; shape++) {
        add_variant("fixed", "90");
        fix_choices();
        fix_field(C, channels_of(shape));
        fix_field(SPATIAL, plane_of(shape));
        add_norm_launch(add_arithmetic(6));
        add_requirement(step(PACK_ALIGNED, 0, number(16)), "x must be aligned");
    }
    add_variant("general", "90")->flags = PACK_GENERAL;
    fix_choices();
    pack_slot blocks = add_arithmetic(60);
    add_buffer("partial", blocks);
    for (int i = 0; i < 3; i++)
        add_norm_launch(blocks);
    pack = open_pack();
}

/* ---- What is timed ---- */

static kiln_status look_up(int shape, int64_t n) {
    int64_t values[] = {KILN_F32, 0, n, channels_of(shape), plane_of(shape)};
    return kiln_lookup_values(pack, 0, values, 5, &storage, &plan);
}

static kiln_status look_up_repeated_keys(int call) { return look_up(call % 256 * 39, 1 + call % 64); }
static kiln_status look_up_one_variant(int call) { return look_up(5050, 65 + call); }
static kiln_status look_up_any_variant(int call) { return look_up(call * 7919 % VARIANTS, 8); }
static kiln_status look_up_unlisted_shape(int call) { return look_up(VARIANTS + call % 1000, 8); }

static kiln_status look_up_key(int call) {
    (void)call;
    return kiln_lookup_values(pack, (int)(key.op - pack->tables.ops), key.slots, key.op->fields.count, &storage, &plan);
}

static kiln_status choose_plan(int call) {
    (void)call;
    kiln_plan chosen;
    KILN_TRY(kiln_make_key(pack, key.op, key.slots, key.op->fields.count, &chosen.key));
    return kiln_select(&chosen, &device);
}

static kiln_status look_up_text(int call) {
    (void)call;
    kiln_plan *allocated;
    kiln_status status = kiln_lookup(pack, key_text, &allocated);
    kiln_plan_free(allocated);
    return status;
}

static kiln_status launch(int call) {
    static _Alignas(256) char workspace[1024];
    if (call == 0)
        look_up(5050, 8);
    return kiln_launch(plan, args, ARGUMENTS, workspace, sizeof workspace, NULL);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void insist(kiln_status status) {
    if (status == KILN_OK)
        return;
    fprintf(stderr, "bench_lookup: %s\n", kiln_last_error());
    exit(1);
}

static void measure(const char *title, kiln_status (*action)(int call)) {
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (int call = 0; call < CALLS; call++)
            insist(action(call));
        times[round] = (nanoseconds() - start) / CALLS;
    }
    qsort(times, ROUNDS, sizeof *times, compare);
    printf("%-58s %6.0f %6.0f\n", title, times[ROUNDS / 2], times[0]);
}

static void measure_made_up_pack(void) {
    static _Alignas(16) char tensors[TENSORS][16];
    for (int i = 0; i < ARGUMENTS; i++)
        args[i] = i < TENSORS ? kiln_buffer(argument_names[i], tensors[i]) : kiln_scalar(argument_names[i], 0.5);
    build_pack();
    measure("numeric lookup: 256 keys that repeat", look_up_repeated_keys);
    /* From here on, the keys are far more than the pack can remember. */
    measure("numeric lookup: one variant and its fallback, 20,000 n", look_up_one_variant);
    measure("numeric lookup: all 10,000 variants in scattered order", look_up_any_variant);
    measure("numeric lookup: unlisted shapes", look_up_unlisted_shape);
    measure("kiln_lookup and kiln_plan_free", look_up_text);
    measure("kiln_launch of 16 arguments, without the driver's share", launch);
}

static void measure_real_pack(const char *path, const char *text) {
    key_text = text;
    insist(kiln_open(path, &pack));
    insist(kiln_parse_key(pack, text, &key));
    insist(kiln_current_device(&device));
    measure("numeric lookup: the key repeats", look_up_key);
    measure("choosing its plan, as for a key that is not remembered", choose_plan);
    measure("kiln_lookup and kiln_plan_free", look_up_text);
}

int main(int argc, char **argv) {
    if (argc != 1 && argc != 3) {
        fputs("usage: bench_lookup [PACK KEY]\n", stderr);
        return 2;
    }
    printf("%-58s %6s %6s\n", "nanoseconds a call", "median", "least");
    if (argc == 3)
        measure_real_pack(argv[1], argv[2]);
    else
        measure_made_up_pack();
    kiln_close(pack);
    return 0;
}
