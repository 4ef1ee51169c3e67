/* How variants are shared out among units. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#undef fail /* kilnc has its own */

#include "bounds.h"
#include "group.h"

static Field field = {.name = "n"};
static const Op op = {.name = "sum", .fields = {&field, 1}};
static const Template template = {.op = &op, .name = "direct"};

static Variant *add_variant(Variants *variants, int size, const char *kind) {
    pack_bound *bound = NEW(pack_bound);
    *bound = fixed_bound(size);
    Variant *variant = NEW(Variant);
    *variant =
        (Variant){format("sum__%s__n_%d", kind, size), &template, bound, .target = {90, 0}, .architecture = {90, 0}};
    PUSH(*variants, variant);
    return variant;
}

static bool has_twin(Units units, const Unit *unit) {
    for (size_t i = 0; i < units.count; i++) {
        const Unit *other = &units.items[i];
        if (strcmp(other->name, unit->name) == 0 && other->variants.count == unit->variants.count)
            return memcmp(other->variants.items, unit->variants.items, unit->variants.count * sizeof(Variant *)) == 0;
    }
    return false;
}

static size_t count_new_units(Units before, Units after) {
    size_t count = 0;
    for (size_t i = 0; i < after.count; i++)
        count += !has_twin(before, &after.items[i]);
    return count;
}

static void a_new_shape_changes_one_unit_or_splits_it(void **state) {
    (void)state;
    Variants variants = {0};
    Units before = {0};
    for (int size = 1; size <= 200; size++) {
        add_variant(&variants, size, "quick");
        add_variant(&variants, size, "fallback");
        Units after = group_variants(variants, false);
        assert_int_equal(count_new_units(before, after), size == 1 ? 1 : 1 + after.count - before.count);
        before = after;
    }
}

static void units_hold_about_sixteen_whatever_the_order(void **state) {
    (void)state;
    Variants variants = {0}, reversed = {0};
    for (int size = 0; size < 2000; size++)
        add_variant(&variants, size, "quick");
    for (size_t i = variants.count; i-- > 0;)
        PUSH(reversed, variants.items[i]);
    Units units = group_variants(variants, false);
    size_t total = 0;
    for (size_t i = 0; i < units.count; i++) {
        assert_in_range(units.items[i].variants.count, 4, MOST_VARIANTS_IN_UNIT);
        total += units.items[i].variants.count;
    }
    assert_int_equal(total, variants.count);
    assert_in_range(total / units.count, 13, 20);
    assert_int_equal(count_new_units(units, group_variants(reversed, false)), 0);
}

static void images_are_small_unless_they_hold_ptx(void **state) {
    (void)state;
    Variants variants = {0};
    for (int size = 0; size < 20; size++)
        add_variant(&variants, size, "quick");
    const Unit *unit = group_variants(variants, false).items;
    size_t total = 0;
    for (size_t i = 0; i < unit->images.count; i++) {
        Variants part = unit->images.items[i].variants;
        assert_in_range(part.count, 1, 4);
        assert_memory_equal(part.items, unit->variants.items + total, part.count * sizeof(Variant *));
        total += part.count;
    }
    assert_int_equal(total, 20);
    assert_int_equal(group_variants(variants, true).items->images.count, 1);
}

static void many_variants_of_one_shape_are_split_too(void **state) {
    (void)state;
    Variants variants = {0};
    for (int knob = 0; knob < 100; knob++)
        add_variant(&variants, 1, format("knob_%d", knob));
    assert_in_range(group_variants(variants, false).count, 5, 9);
}

static void targets_architectures_references_and_candidates_stay_apart(void **state) {
    (void)state;
    Variants variants = {0};
    add_variant(&variants, 1, "quick");
    add_variant(&variants, 1, "hopper")->architecture.suffix = 'a';
    add_variant(&variants, 1, "reference")->flags = PACK_GENERAL | PACK_REFERENCE;
    add_variant(&variants, 1, "other")->flags = PACK_CANDIDATE;
    Variant *older = add_variant(&variants, 1, "quick");
    older->target.sm = older->architecture.sm = 80;

    Units units = group_variants(variants, false);
    const char *names[] = {"sm_80.sum", "sm_90.sm_90a.sum", "sm_90.sum", "sm_90.sum.candidates", "sm_90.sum.reference"};
    assert_int_equal(units.count, 5);
    for (size_t i = 0; i < 5; i++)
        assert_string_equal(units.items[i].name, names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_shape_changes_one_unit_or_splits_it),
        cmocka_unit_test(units_hold_about_sixteen_whatever_the_order),
        cmocka_unit_test(images_are_small_unless_they_hold_ptx),
        cmocka_unit_test(many_variants_of_one_shape_are_split_too),
        cmocka_unit_test(targets_architectures_references_and_candidates_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
