/* What the driver is asked for when the op in tiles/ is launched from the pack that launches.sh has built. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "kiln.h"
#include "stand_in.h"

static _Alignas(256) char x[16], y[16], mask[16];

static void launch(const char *key, const kiln_arg *arguments, size_t count) {
    kiln_pack *pack;
    kiln_plan *plan;
    stand_in_reset();
    stand_in_new_context(0, 0);
    stand_in.parameter_bytes[0] = sizeof(RecordedTensorMap);
    stand_in.parameter_bytes[1] = sizeof(int32_t);
    assert_int_equal(kiln_open("dist/tiles.kiln", &pack), KILN_OK);
    assert_int_equal(kiln_lookup(pack, key, &plan), KILN_OK);
    assert_int_equal(kiln_launch(plan, arguments, count, NULL, 0, NULL), KILN_OK);
    kiln_plan_free(plan);
    kiln_close(pack);
}

static void launches_follow_their_conditions(void **state) {
    (void)state;
    const kiln_arg arguments[] = {kiln_buffer("x", x), kiln_buffer("y", y), kiln_buffer("mask", mask)};
    launch("tiles edge=wrap rows=40 columns=64", arguments, 2);
    assert_int_equal(stand_in.launch_count, 2);
    assert_non_null(strstr(stand_in.launches[1].symbol, "wrap_around"));
    launch("tiles edge=wrap rows=40 columns=64", arguments, 3);
    assert_int_equal(stand_in.launch_count, 3);
    assert_non_null(strstr(stand_in.launches[1].symbol, "apply_mask"));
    assert_int_equal(stand_in.launches[1].config.attribute_count, 1);
}

static void tensor_map_cluster_and_integers_arrive(void **state) {
    (void)state;
    launch("tiles edge=wrap rows=40 columns=100 pitch=104", (kiln_arg[]){kiln_buffer("x", x), kiln_buffer("y", y)}, 2);
    const RecordedLaunch *gather = &stand_in.launches[0];
    assert_non_null(strstr(gather->symbol, "pitch_104"));
    assert_int_equal(gather->config.grid[0], 4);
    assert_int_equal(gather->config.shared_bytes, 60000);
    assert_int_equal(gather->attributes[0].id, DRIVER_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
    assert_int_equal(gather->attributes[0].value.words[0], 2);
    assert_memory_equal(gather->parameters[1], &(int32_t){-3}, sizeof(int32_t));

    RecordedTensorMap map;
    memcpy(&map, gather->parameters[0], sizeof map);
    assert_int_equal(map.address, (uintptr_t)x);
    assert_int_equal(map.rank, 2);
    assert_memory_equal(map.extents, ((uint64_t[]){100, 40}), 2 * sizeof(uint64_t));
    assert_int_equal(map.strides[0], 104 * sizeof(uint16_t));
    assert_memory_equal(map.box, ((unsigned[]){64, 16}), 2 * sizeof(unsigned));
    assert_int_equal(map.swizzle, 3); /* CU_TENSOR_MAP_SWIZZLE_128B */
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(launches_follow_their_conditions),
                                       cmocka_unit_test(tensor_map_cluster_and_integers_arrive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
