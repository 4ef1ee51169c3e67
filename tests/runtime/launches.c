/* What a launch checks, and what it hands to the driver. */
#include <float.h>
#include <math.h>

#include "fixture.h"

static const RecordedLaunch *const first = &stand_in.launches[0], *const second = &stand_in.launches[1];

static void record_parameters(size_t count, const size_t *bytes) {
    memcpy(stand_in.parameter_bytes, bytes, count * sizeof *bytes);
}

static void parameters_reach_the_driver(void **state) {
    (void)state;
    begin_shade();
    add_variant("only", "90");
    add_buffer("first", number(257));
    add_buffer("empty", number(0));
    add_buffer("last", M);
    pack_launch *launch = add_launch("kernel", step(PACK_CEIL_DIVIDE, M, number(4)), number(32));
    launch->grid[2] = N;
    launch->block[1] = number(4);
    launch->dynamic_shared = number(257);
    add_parameter(PACK_FROM_ARGUMENT, X, 8);
    add_parameter(PACK_FROM_ARGUMENT, BIAS, 8);
    add_parameter(PACK_FROM_BUFFER, 2, 8);
    add_parameter(PACK_FROM_SIGNED, step(PACK_SUBTRACT, N, M), 4);
    add_parameter(PACK_FROM_ARGUMENT, GAIN, 4);
    add_struct_parameter(1);
    add_struct_parameter(16);
    add_member(PACK_FROM_ARGUMENT, ROUNDS, 2, 2);
    add_member(PACK_FROM_UNSIGNED, step(PACK_GIVEN, BIAS, 0), 4, 1);
    add_member(PACK_FROM_ARGUMENT, Y, 8, 8);
    record_parameters(7, (size_t[]){8, 8, 8, 4, 4, 1, 16});

    const kiln_plan *plan = look_up("shade m=9 n=7");
    assert_int_equal(kiln_workspace_bytes(plan), 768);
    assert_ok(kiln_launch(plan, ARGS(USUAL), WORKSPACE, 768, AT(0x77)));
    assert_string_equal(first->symbol, "kernel");
    assert_memory_equal(first->config.grid, ((unsigned[]){3, 1, 7}), 12);
    assert_memory_equal(first->config.block, ((unsigned[]){32, 4, 1}), 12);
    assert_true(first->config.shared_bytes == 257 && first->config.stream == AT(0x77));
    assert_int_equal(first->config.attribute_count, 0);
    assert_memory_equal(first->parameters[0], &(uint64_t){0x1000}, 8);
    assert_memory_equal(first->parameters[1], &(uint64_t){0}, 8);
    assert_memory_equal(first->parameters[2], &(uint64_t){0x900200}, 8);
    assert_memory_equal(first->parameters[3], &(int32_t){-2}, 4);
    assert_memory_equal(first->parameters[4], &(float){1}, 4);
    assert_memory_equal(first->parameters[6], ((uint16_t[8]){0, 3, 0, 0, 0x2000}), 16);

    assert_ok(LAUNCH(plan, kiln_scalar("gain", 0.1), kiln_buffer("bias", AT(0x3004)), USUAL));
    assert_memory_equal(second->parameters[1], &(uint64_t){0x3004}, 8);
    assert_memory_equal(second->parameters[4], &(float){0.1F}, 4);
    assert_int_equal(second->parameters[6][4], 1);
}

#define assert_refused(plan, text, ...) assert_fails(LAUNCH(plan, __VA_ARGS__), KILN_ERROR_ARGUMENT, text)

static void wrong_arguments_start_nothing(void **state) {
    (void)state;
    build_full_pack();
    const kiln_plan *plan = look_up("shade m=2 n=3");
    const kiln_arg x = kiln_buffer("x", AT(0x1000)), y = kiln_buffer("y", AT(0x2000));
    assert_refused(plan, "shade m=2 n=3: there is no argument 'z'; the arguments are: x, bias, y,", USUAL,
                   kiln_buffer("z", NULL));
    assert_refused(plan, "argument 4 of 4 has no name", USUAL, kiln_buffer(NULL, NULL));
    assert_refused(plan, "x is given twice", USUAL, x);
    assert_refused(plan, "y is required, and is missing", x, kiln_scalar("rounds", 1));
    assert_refused(plan, "y is required, and is null", x, kiln_buffer("y", NULL), kiln_scalar("rounds", 1));
    assert_refused(plan, "rounds is required", x, y);
    assert_refused(plan, "bias is a tensor", USUAL, kiln_scalar("bias", 0));
    assert_refused(plan, "gain is a scalar", USUAL, kiln_buffer("gain", NULL));
    assert_refused(plan, "gain is a scalar", USUAL, {.name = "gain", .tag = 99});
    assert_refused(plan, "bias at 0x3002 is not aligned to its 4-byte", USUAL, kiln_buffer("bias", AT(0x3002)));
    assert_refused(plan, "rounds=1.5 cannot be passed as i16", x, y, kiln_scalar("rounds", 1.5));
    assert_refused(plan, "gain=10.5 is outside [0, 10]", USUAL, kiln_scalar("gain", 10.5));
    assert_refused(plan, "gain=1e+100 cannot be passed as f32", USUAL, kiln_scalar("gain", 1e100));
    assert_refused(plan, "gain=nan is outside", USUAL, kiln_scalar("gain", NAN));
    assert_refused(plan, "low and high go together", USUAL, kiln_buffer("low", AT(0x4000)), kiln_buffer("high", NULL));
    assert_fails(kiln_launch(plan, ARGS(USUAL), WORKSPACE, 1023, NULL), KILN_ERROR_WORKSPACE, "1023 bytes, and 1024");
    assert_fails(kiln_launch(plan, ARGS(USUAL), NULL, 1024, NULL), KILN_ERROR_WORKSPACE, "has 0 bytes");
    assert_fails(kiln_launch(plan, ARGS(USUAL), AT(0x900080), 1024, NULL), KILN_ERROR_WORKSPACE, "256-byte aligned");
    assert_int_equal(stand_in.launch_count, 0);

    assert_ok(kiln_check_rules(&plan->key, &(kiln_call){.given = 1 << LOW | 1 << HIGH}));
    assert_fails(kiln_check_rules(&plan->key, &(kiln_call){.given = 1 << HIGH}), KILN_ERROR_ARGUMENT, "together");
}

static void the_later_domain_judges_the_converted_value(void **state) {
    (void)state;
    build_full_pack();
    const kiln_plan *narrow = look_up("shade m=2 n=3 mode=fancy"),
                    *wide = look_up("shade m=2 n=3 mode=fancy dtype=f64");
    assert_ok(LAUNCH(narrow, USUAL, kiln_integer("gain", 20)));
    assert_ok(LAUNCH(wide, USUAL, kiln_scalar("gain", 1e-50)));
    assert_refused(narrow, "gain=0 is outside", USUAL, kiln_scalar("gain", 1e-50));
}

static void a_positive_domain_is_put_in_words(void **state) {
    (void)state;
    begin_shade();
    add_property((pack_property){PACK_DOMAIN, GAIN, 0, N, DBL_TRUE_MIN, DBL_MAX});
    add_variant("only", "90");
    assert_refused(look_up("shade m=2 n=3"), "gain=0 must be positive and finite", USUAL, kiln_scalar("gain", 0));
}

static void only_declared_aliases_are_allowed(void **state) {
    (void)state;
    build_full_pack();
    const kiln_plan *plan = look_up("shade m=2 n=3");
    const kiln_arg x = kiln_buffer("x", AT(0x1000)), y_on_x = kiln_buffer("y", AT(0x1000));
    const kiln_arg rounds = kiln_scalar("rounds", 0x1000), low = kiln_buffer("low", AT(0x4000));
    assert_ok(LAUNCH(plan, x, y_on_x, rounds));
    assert_ok(LAUNCH(plan, USUAL, kiln_buffer("bias", AT(0x1000))));
    assert_refused(look_up("shade m=2 n=3 mode=fancy"), "x and y may not start at the same address", x, y_on_x, rounds);
    assert_refused(plan, "bias and y", USUAL, kiln_buffer("bias", AT(0x2000)));
    assert_refused(plan, "low and high", USUAL, low, kiln_buffer("high", AT(0x4000)));
    assert_refused(plan, "x and high", USUAL, low, kiln_buffer("high", AT(0x1000)));
}

static void empty_tensors_need_no_address(void **state) {
    (void)state;
    build_full_pack();
    const kiln_plan *plan = look_up("shade m=0 n=3");
    assert_ok(LAUNCH(plan, kiln_buffer("x", NULL), kiln_scalar("rounds", 1)));
    assert_ok(LAUNCH(plan, USUAL, kiln_buffer("bias", AT(0x2000))));
    assert_int_equal(stand_in.launch_count, 0);
}

static kiln_status launch_with_x_at(const kiln_plan *plan, uint64_t address) {
    return LAUNCH(plan, kiln_buffer("x", AT(address)), kiln_buffer("y", AT(0x2000)), kiln_scalar("rounds", 1));
}

static void under_aligned_pointers_take_the_fallback(void **state) {
    (void)state;
    build_full_pack();
    const kiln_plan *plan = look_up("shade m=8 n=64");
    assert_int_equal(kiln_workspace_bytes(plan), 1024);
    assert_int_equal(kiln_workspace_bytes(look_up("shade m=1000 n=64")), 4096);
    int loads = stand_in.loads;
    assert_ok(launch_with_x_at(plan, 0x1010));
    assert_ok(launch_with_x_at(plan, 0x1004));
    assert_string_equal(first->symbol, "copy_tiles");
    assert_string_equal(second->symbol, "any");
    assert_int_equal(stand_in.loads, loads);
    const pack_variant *variant;
    assert_ok(kiln_check_launch(plan, ARGS(USUAL), &variant));
    assert_ptr_equal(variant, plan->primary.variant);
}

static void with_no_fallback_the_alignment_is_named(void **state) {
    (void)state;
    begin_shade();
    for (int bytes = 16; bytes >= 8; bytes /= 2) {
        add_variant("vectors", "90");
        add_requirement(step(PACK_ALIGNED, X, number(bytes)), "x must be aligned for n={n}");
    }
    assert_fails(launch_with_x_at(look_up("shade m=1 n=4"), 0x1008), KILN_ERROR_ARGUMENT,
                 "vectors cannot take these arguments, and the plan has no general variant: x must be aligned for n=4");
}

static void launches_may_depend_on_the_arguments(void **state) {
    (void)state;
    begin_shade();
    add_variant("only", "90");
    add_launch("always", number(1), number(32));
    add_launch("never", number(1), number(5000))->condition = number(0);
    pack_slot has_bias = step(PACK_GIVEN, BIAS, 0);
    add_launch("for_bias", number(1), choose(has_bias, N, number(0)))->condition = has_bias;
    assert_refused(look_up("shade m=1 n=1025"), "kernel for_bias: the block is 1025", USUAL,
                   kiln_buffer("bias", AT(0x3000)));
    assert_int_equal(stand_in.launch_count, 0);
    assert_ok(kiln_launch(look_up("shade m=1 n=1025"), ARGS(USUAL), NULL, 0, NULL));
    assert_int_equal(stand_in.launch_count, 1);
    assert_ok(LAUNCH(look_up("shade m=1 n=64"), USUAL, kiln_buffer("bias", AT(0x3000))));
    assert_int_equal(stand_in.launch_count, 3);
    assert_string_equal(stand_in.launches[2].symbol, "for_bias");
}

static void launch_attributes_follow_the_recipe(void **state) {
    (void)state;
    begin_shade();
    add_variant("only", "90");
    pack_launch *launch = add_launch("clustered", number(8), number(32));
    launch->grid[1] = launch->cluster[1] = number(2);
    launch->cluster[0] = M;
    launch->flags = PACK_DEPENDENT;
    add_launch("resident", number(8), number(32))->flags = PACK_COOPERATIVE;
    assert_ok(LAUNCH(look_up("shade m=8 n=1"), USUAL));
    assert_int_equal(first->config.attribute_count, 2);
    assert_int_equal(first->attributes[0].id, DRIVER_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
    assert_memory_equal(first->attributes[0].value.words, ((unsigned[]){8, 2, 1}), 12);
    assert_int_equal(first->attributes[1].id, DRIVER_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
    assert_int_equal(first->attributes[1].value.words[0], 1);
    assert_int_equal(second->config.attribute_count, 1);
    assert_int_equal(second->attributes[0].id, DRIVER_LAUNCH_ATTRIBUTE_COOPERATIVE);
    assert_int_equal(second->attributes[0].value.words[0], 1);
}

static void older_ptx_never_starts_early(void **state) {
    (void)state;
    begin_shade();
    image_of(add_variant("only", "80"))->ptx_driver = 12000;
    add_launch("kernel", number(8), number(32))->flags = PACK_DEPENDENT;
    assert_ok(LAUNCH(look_up("shade m=8 n=1"), USUAL));
    assert_true(stand_in.launch_count == 1 && first->config.attribute_count == 0);
}

static void tensor_maps_are_encoded(void **state) {
    (void)state;
    build_full_pack();
    record_parameters(1, (size_t[]){128});
    assert_ok(LAUNCH(look_up("shade m=5 n=64 stride=72"), USUAL));
    RecordedTensorMap map;
    memcpy(&map, first->parameters[0], sizeof map);
    assert_true(map.address == 0x1000 && map.rank == 2 && map.type == DRIVER_TENSOR_MAP_DATA_TYPE_FLOAT32);
    assert_true(map.extents[0] == 64 && map.extents[1] == 5 && map.strides[0] == 288);
    assert_true(map.box[0] == 32 && map.box[1] == 4 && map.swizzle == DRIVER_TENSOR_MAP_SWIZZLE_128B);
    assert_ok(LAUNCH(look_up("shade m=0 n=64"), USUAL));
    assert_int_equal(stand_in.tensor_maps, 1);
}

/* The tensor has m items of 4 KiB. */
static RecordedTensorMap launch_im2col(int driver_version, const char *key) {
    begin_shade();
    stand_in.driver_version = driver_version;
    add_variant("only", "90");
    pack_tensor_map im2col = im2col_map();
    im2col.extents[3] = M;
    add_tensor_map(im2col);
    add_launch("kernel", number(1), number(32));
    add_parameter(PACK_FROM_TENSOR_MAP, 0, 128);
    record_parameters(1, (size_t[]){128});
    assert_ok(LAUNCH(look_up(key), USUAL));
    RecordedTensorMap map;
    memcpy(&map, first->parameters[0], sizeof map);
    return map;
}

static void im2col_maps_are_encoded(void **state) {
    (void)state;
    RecordedTensorMap map = launch_im2col(13000, "shade m=5 n=1");
    assert_true(map.address == 0x1000 && map.rank == 4 && map.box[0] == 16 && map.box[1] == 512);
    assert_memory_equal(map.extents, ((uint64_t[]){32, 8, 4, 5}), 4 * sizeof(uint64_t));
    assert_memory_equal(map.strides, ((uint64_t[]){128, 1024, 4096}), 3 * sizeof(uint64_t));
    assert_true(map.lower[0] == -1 && map.lower[1] == -2 && map.upper[0] == 3 && map.upper[1] == -4);
    assert_memory_equal(map.steps, ((int8_t[]){1, 2, 3, 1}), 4);
    map = launch_im2col(13000, "shade m=0 n=1");
    assert_memory_equal(&map, (char[128]){0}, 128);
}

static void small_im2col_maps_are_mended_on_old_drivers(void **state) {
    (void)state;
    assert_int_equal(~launch_im2col(13010, "shade m=31 n=1").ones, 1 << 21);
    assert_int_equal(~launch_im2col(13010, "shade m=32 n=1").ones, 0);
    assert_int_equal(~launch_im2col(13020, "shade m=31 n=1").ones, 0);
}

static void an_absent_tensor_has_a_map_of_zeros(void **state) {
    (void)state;
    begin_shade();
    add_variant("only", "90");
    add_tensor_map((pack_tensor_map){.index = BIAS, .type = KILN_F32, .rank = 1, .extents = {N}, .box = {number(4)}});
    add_launch("kernel", number(1), number(32));
    add_parameter(PACK_FROM_TENSOR_MAP, 0, 128);
    record_parameters(1, (size_t[]){128});
    const kiln_plan *plan = look_up("shade m=1 n=4");
    assert_ok(LAUNCH(plan, USUAL, kiln_buffer("bias", AT(0x3000))));
    assert_ok(LAUNCH(plan, USUAL));
    assert_memory_equal(second->parameters[0], (char[128]){0}, 128);
    assert_refused(plan, "tensor map tiles needs a 16-byte aligned", USUAL, kiln_buffer("bias", AT(0x3004)));
    assert_int_equal(stand_in.launch_count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(parameters_reach_the_driver),
                                       TEST(wrong_arguments_start_nothing),
                                       TEST(the_later_domain_judges_the_converted_value),
                                       TEST(a_positive_domain_is_put_in_words),
                                       TEST(only_declared_aliases_are_allowed),
                                       TEST(empty_tensors_need_no_address),
                                       TEST(under_aligned_pointers_take_the_fallback),
                                       TEST(with_no_fallback_the_alignment_is_named),
                                       TEST(launches_may_depend_on_the_arguments),
                                       TEST(launch_attributes_follow_the_recipe),
                                       TEST(older_ptx_never_starts_early),
                                       TEST(tensor_maps_are_encoded),
                                       TEST(im2col_maps_are_encoded),
                                       TEST(small_im2col_maps_are_mended_on_old_drivers),
                                       TEST(an_absent_tensor_has_a_map_of_zeros)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
