/* gemm_bits [--repeats N] M,M,... PACK... <KEYS: the bits that the GEMM ops promise.
 *
 * Each line of KEYS is a key without m or strides. It is run at each M, in both layouts unless it names one, with
 * dense, padded and odd strides and with under-aligned pointers, by each variant of the packs that takes such a call.
 *
 * In gemm_fwd and gemm_dx, a row must have the same bits in all of those, and at any place. With math=strict, they must
 * be the bits of a loop of fused multiply-adds on the CPU. In gemm_dw, all the variants of one key must agree.
 *
 * With --repeats, only the dense calls are made, but each N times, while the last M keeps another stream busy.
 * The first pack must have compare_bits, and answer every call. Each candidate that the device can run must be reached.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "plan.h"
#include "problem.h"
#include "words.h"

enum { MOST_SIZES = 32, MOST_PACKS = 4, MOST_FAULTS_SHOWN = 12, PATIENCE_SECONDS = 20 };

typedef enum { SPECIALISED, GENERAL, CANDIDATE, KIND_COUNT } Kind;

typedef struct {
    int64_t calls, launches, rows, faults;
    Words variants[KIND_COUNT];
} Counts;

static int64_t sizes[MOST_SIZES], repeats;
static kiln_pack *packs[MOST_PACKS];
static int size_count, pack_count;
static kiln_device device;
static void *other_stream;
static Counts of_key, of_all;

/* ---- Counting ---- */

static Kind kind_of(const pack_variant *variant) {
    return variant->flags & PACK_CANDIDATE ? CANDIDATE : variant->flags & PACK_GENERAL ? GENERAL : SPECIALISED;
}

static const char *name_of(const kiln_plan *plan) { return kiln_text(plan->key.pack, plan->primary.variant->name); }

static void count_series(Counts *counts, const Series *series, bool is_faulty) {
    counts->launches += series->launches;
    counts->rows += series->launches * series->call->outputs[0].shape.rows;
    counts->faults += is_faulty;
    Words *names = &counts->variants[kind_of(series->plan->primary.variant)];
    if (!has_word(names, name_of(series->plan)))
        add_word(names, "%s", name_of(series->plan));
}

static void judge(Series *series) {
    const char *fault = end_series(series);
    if (fault && of_key.faults < MOST_FAULTS_SHOWN)
        printf("  %s, %s, by %s: %s\n", series->call->key, series->call->placement, name_of(series->plan), fault);
    count_series(&of_key, series, fault);
    count_series(&of_all, series, fault);
}

static void print_and_clear(Counts *counts) {
    printf("%" PRId64 " rows of %" PRId64 " launches for %" PRId64
           " calls, by %zu specialised, %zu general and %zu candidate variants; %" PRId64 " faults\n",
           counts->rows, counts->launches, counts->calls, counts->variants[SPECIALISED].count,
           counts->variants[GENERAL].count, counts->variants[CANDIDATE].count, counts->faults);
    fflush(stdout);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        free_words(&counts->variants[kind]);
    *counts = (Counts){0};
}

static void count_missed_candidates(const kiln_pack *pack) {
    for (uint32_t i = 0; i < pack->tables.variants_count; i++) {
        const pack_variant *variant = &pack->tables.variants[i];
        const char *name = kiln_text(pack, variant->name);
        if (kind_of(variant) == CANDIDATE && kiln_can_run(&pack->tables.images[variant->image], &device, NULL) &&
            !has_word(&of_all.variants[CANDIDATE], name)) {
            printf("NOT RUN %s\n", name);
            of_all.faults++;
        }
    }
}

/* ---- Running ---- */

static void run_once(const Call *call, const kiln_plan *plan) {
    Series series = begin_series(call, plan);
    queue_launch(&series);
    judge(&series);
}

static void run_beside(const Call *call, const kiln_plan *plan, const Call *other) {
    kiln_plan *other_plan;
    insist(kiln_lookup(packs[0], other->key, &other_plan));
    Series series = begin_series(call, plan), other_series = begin_series(other, other_plan);
    for (int64_t i = 0; i < repeats; i++) {
        queue_launch(&other_series);
        queue_launch(&series);
    }
    judge(&series);
    judge(&other_series);
    kiln_plan_free(other_plan);
}

/* Returns how many took the call. A variant that runs alone may refuse its pointers. */
static int run_variants(kiln_pack *pack, const Call *call, const Call *other) {
    kiln_key key;
    if (kiln_parse_key(pack, call->key, &key) != KILN_OK)
        return 0;
    int count = 0;
    for (uint32_t i = 0; i < key.op->variants.count; i++) {
        const pack_variant *variant = &KILN_RECORDS(pack, key.op, variants)[i], *taken;
        kiln_candidate candidate;
        if (variant->flags & PACK_REFERENCE || !kiln_serves(&key, &device, variant, &candidate, NULL))
            continue;
        set_activity("%s, %s, by %s", call->key, call->placement, kiln_text(pack, variant->name));
        kiln_plan *plan;
        insist(kiln_plan_variant(pack, &key, variant, &plan));
        if (kiln_check_launch(plan, call->args, call->tensor_count, &taken) == KILN_OK) {
            other ? run_beside(call, plan, other) : run_once(call, plan);
            count++;
        }
        kiln_plan_free(plan);
    }
    return count;
}

static void run_call(Call call, const Call *other) {
    if (!run_variants(packs[0], &call, other))
        fail("no variant of the first pack takes %s, %s", call.key, call.placement);
    for (int i = 1; i < pack_count; i++)
        run_variants(packs[i], &call, other);
    of_key.calls++;
    of_all.calls++;
    free_call(&call);
}

static void run_placements(const Problem *problem, Layout layout) {
    for (int i = 0; i < size_count; i++)
        for (Placement placement = 0; placement < PLACEMENT_COUNT; placement++)
            run_call(new_call(problem, sizes[i], layout, placement), NULL);
}

static void run_repeats(const Problem *problem, Layout layout) {
    Call other = new_call(problem, sizes[size_count - 1], layout, DENSE);
    other.stream = other_stream;
    for (int i = 0; i < size_count - 1; i++)
        run_call(new_call(problem, sizes[i], layout, DENSE), &other);
    free_call(&other);
}

static void run_key(const char *key) {
    set_activity("%s", key);
    Problem problem = new_problem(packs[0], key);
    for (Layout layout = 0; layout < LAYOUT_COUNT; layout++)
        if (problem.has_layout[layout])
            (repeats ? run_repeats : run_placements)(&problem, layout);
    printf("%-8s%s, against %s: ", of_key.faults ? "FAILED" : "ok", key,
           problem.follows_loop ? "the CPU's loop" : "a first launch");
    print_and_clear(&of_key);
    free_problem(&problem);
}

/* ---- Starting ---- */

static void read_arguments(int argc, char **argv) {
    int next = 1;
    if (argc > 2 && strcmp(argv[1], "--repeats") == 0) {
        repeats = strtoll(argv[2], NULL, 10);
        next = 3;
    }
    if (argc - next < 2 || argc - next > 1 + MOST_PACKS)
        fail("usage: gemm_bits [--repeats N] M,M,... PACK... <KEYS");
    for (char *size = strtok(argv[next++], ","); size && size_count < MOST_SIZES; size = strtok(NULL, ","))
        if ((sizes[size_count++] = strtoll(size, NULL, 10)) < 1)
            fail("'%s' is not a number of rows", size);
    while (next < argc)
        insist(kiln_open(argv[next++], &packs[pack_count++]));
}

/* The emulator has no streams, and takes its time. */
static void start_device(void) {
    insist(kiln_current_device(&device));
    if (device.driver == PACK_EMULATOR_DRIVER)
        return;
    enum { CU_STREAM_NON_BLOCKING = 1 };
    cuda_result (*create_stream)(void **, unsigned);
    insist(kiln_driver_symbol("cuStreamCreate", &create_stream));
    insist(kiln_driver_status(create_stream(&other_stream, CU_STREAM_NON_BLOCKING), "cuStreamCreate"));
    set_watchdog(PATIENCE_SECONDS);
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    start_device();
    char line[KILN_MAX_KEY_BYTES / 2];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "#\n")] = '\0';
        if (*line)
            run_key(line);
    }
    clear_activity();
    for (int i = 0; i < pack_count; i++) {
        count_missed_candidates(packs[i]);
        kiln_close(packs[i]);
    }
    bool passed = of_all.launches > 0 && of_all.faults == 0;
    print_and_clear(&of_all);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
