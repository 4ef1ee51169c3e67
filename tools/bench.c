/* kiln bench */
#include <stdlib.h>
#include <string.h>

#include "arrays.h"
#include "cases.h"
#include "commands.h"
#include "driver.h"
#include "gpu.h"
#include "pool.h"
#include "survey.h"
#include "timing.h"

/* ---- The command line ---- */

/* A name must be of the right kind in at least one op. It is ignored for the others, so that one run can mix ops. */
static void check_names(const kiln_pack *pack, const Words *names, bool scalars) {
    for (size_t i = 0; i < names->count; i++) {
        bool found = false;
        for (const pack_op *op = pack->tables.ops; op < pack->tables.ops + pack->tables.ops_count; op++) {
            int index = find_argument(pack, op, names->items[i]);
            const pack_argument *argument = index < 0 ? NULL : &KILN_RECORDS(pack, op, arguments)[index];
            if (argument)
                found |= argument->role == PACK_SCALAR ? scalars : !scalars && argument->flags & PACK_OPTIONAL;
        }
        if (!found || (!scalars && strchr(names->items[i], '=')))
            fail_usage(scalars ? "'%s' names no scalar of an op in the pack (a key must be quoted as one argument)"
                               : "'%s' is not an optional tensor of any op in the pack",
                       names->items[i]);
        if (scalars)
            parse_number(strchr(names->items[i], '=') + 1, "a scalar");
    }
}

static ArgumentSet choose_tensors(const Options *options, const Signature *signature) {
    ArgumentSet given = signature->typical;
    for (unsigned i = 0; i < signature->count; i++) {
        ArgumentSet tensor = signature->tensors & signature->optional & ONLY(i);
        if (has_word(&options->with, signature->arguments[i].name))
            given |= tensor;
        if (has_word(&options->without, signature->arguments[i].name))
            given &= ~tensor;
    }
    return given;
}

/* The tables lie in the pack's own copy of the file, so they may be changed before the first lookup. */
static void forbid_overlap(kiln_pack *pack) {
    pack_launch *launches = (pack_launch *)pack->tables.launches;
    for (uint32_t i = 0; i < pack->tables.launches_count; i++)
        launches[i].flags &= ~(uint32_t)PACK_DEPENDENT;
}

/* ---- Launching ---- */

/* Argument i of set s lies at starts[i] + s * strides[i]. All sets share the workspace, as an application's calls do.
 */
typedef struct {
    kiln_arg args[PACK_MAX_ARGUMENTS];
    uint64_t starts[PACK_MAX_ARGUMENTS], strides[PACK_MAX_ARGUMENTS];
    size_t count;
    uint64_t bytes; /* of one set */
    Rotation rotation;
    const kiln_plan *plan;
    uint64_t workspace;
} Workload;

static void add_tensor(Workload *workload, const Argument *tensor, Pattern contents) {
    uint64_t stride = pool_align(tensor->bytes ? tensor->bytes : 1), bytes = stride * workload->rotation.sets;
    uint64_t start = pool_take(bytes);
    fill_array((Array){start, bytes / kiln_type_bytes(tensor->type), tensor->type}, contents);
    workload->starts[workload->count] = start;
    workload->strides[workload->count] = stride;
    workload->args[workload->count++] = kiln_buffer(tensor->name, kiln_pointer(start));
}

static Workload prepare_workload(const Survey *survey, const Signature *signature) {
    const Options *options = survey->options;
    Case call = {.given = choose_tensors(options, signature), .varied = true}; /* outputs hold data too */
    Workload workload = {.bytes = total_bytes(signature, call.given)};
    workload.rotation = choose_rotation(workload.bytes, (uint64_t)survey->device.facts[PACK_FACT_L2_BYTES]);
    for (unsigned i = 0; i < signature->count; i++) {
        const Argument *argument = &signature->arguments[i];
        const char *value = assigned_value(&options->assignments, argument->name);
        if (call.given & ONLY(i))
            add_tensor(&workload, argument, contents_of(signature, &call, i, options->seed));
        else if (argument->role == PACK_SCALAR)
            workload.args[workload.count++] =
                value ? parse_scalar(argument, value) : kiln_scalar(argument->name, argument->typical);
    }
    return workload;
}

static kiln_status launch_set(const Workload *workload, uint64_t set) {
    kiln_arg args[PACK_MAX_ARGUMENTS];
    for (size_t i = 0; i < workload->count; i++) {
        args[i] = workload->args[i];
        if (args[i].tag == KILN_ARG_BUFFER)
            args[i].value.address = kiln_pointer(workload->starts[i] + set * workload->strides[i]);
    }
    return kiln_launch(workload->plan, args, workload->count, kiln_pointer(workload->workspace),
                       kiln_workspace_bytes(workload->plan), gpu_stream());
}

static void launch_or_fail(const void *workload, uint64_t set) { insist(launch_set(workload, set)); }

/* ---- Measuring ---- */

typedef struct {
    struct {
        uint64_t bytes;
        double microseconds;
    } * items;
    size_t count;
} CopyTimes;

static double copy_time(const Survey *survey, CopyTimes *known, uint64_t bytes) {
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i].bytes == bytes)
            return known->items[i].microseconds;
    uint64_t l2_bytes = (uint64_t)survey->device.facts[PACK_FACT_L2_BYTES];
    if (!known->count)
        time_copy(bytes, l2_bytes, 100); /* brings an idle GPU's clocks up */
    known->items = reallocate(known->items, known->count + 1, sizeof *known->items);
    known->items[known->count].bytes = bytes;
    return known->items[known->count++].microseconds = time_copy(bytes, l2_bytes, survey->options->milliseconds);
}

static void report_time(Survey *survey, const Signature *signature, const pack_variant *variant,
                        const Workload *workload, double microseconds, double copy_microseconds) {
    int64_t flops = signature->key.slots[signature->key.op->flops];
    double gigabytes_per_second = (double)workload->bytes / microseconds / 1e3;
    double teraflops = flops > 0 ? (double)flops / microseconds / 1e6 : 0;
    survey->passed++;
    if (!survey->options->json) {
        printf("%10.2f %8.1f %8.3f %10.2f %6.2f  %s  [%s]\n", microseconds, gigabytes_per_second, teraflops,
               copy_microseconds, microseconds / copy_microseconds, signature->text,
               kiln_text(survey->pack, variant->name));
        return;
    }
    json_t *row = new_row(signature, variant);
    set_real(row, "microseconds", microseconds);
    set_real(row, "copy_microseconds", copy_microseconds);
    set_real(row, "ratio", microseconds / copy_microseconds);
    set_integer(row, "bytes", (int64_t)workload->bytes);
    set_real(row, "gigabytes_per_second", gigabytes_per_second);
    set_real(row, "teraflops", teraflops);
    set_integer(row, "sets", (int64_t)workload->rotation.sets);
    set_boolean(row, "flushed", workload->rotation.flush_bytes != 0);
    print_row(row);
}

static void bench_plan(Survey *survey, const Signature *signature, const Workload *workload, double copy_microseconds) {
    const pack_variant *variant = workload->plan->primary.variant;
    set_activity("%s, variant %s", signature->text, kiln_text(survey->pack, variant->name));
    if (kiln_check_launch(workload->plan, workload->args, workload->count, &variant) != KILN_OK ||
        launch_set(workload, 0) != KILN_OK) {
        report_error(survey, signature->text, NULL);
        return;
    }
    double microseconds = time_launches(launch_or_fail, workload, workload->rotation, survey->options->milliseconds);
    report_time(survey, signature, variant, workload, microseconds, copy_microseconds);
}

static void bench_key(Survey *survey, const Signature *signature, Subjects subjects, void *copy_times) {
    uint64_t bytes = total_bytes(signature, choose_tensors(survey->options, signature));
    double copy_microseconds = copy_time(survey, copy_times, bytes);
    PoolMark before_key = pool_mark();
    Workload workload = prepare_workload(survey, signature);
    for (size_t i = 0; i < subjects.count; i++) {
        PoolMark before_plan = pool_mark();
        workload.plan = subjects.items[i].plan;
        workload.workspace = pool_take(kiln_workspace_bytes(workload.plan));
        bench_plan(survey, signature, &workload, copy_microseconds);
        pool_release(before_plan);
    }
    pool_release(before_key);
}

int bench_command(const Options *options, kiln_pack *pack) {
    check_names(pack, &options->with, false);
    check_names(pack, &options->without, false);
    check_names(pack, &options->assignments, true);
    if (options->serial)
        forbid_overlap(pack);

    Survey survey;
    begin_survey(&survey, options, pack);
    if (!options->json)
        printf("%10s %8s %8s %10s %6s  %s\n", "us", "GB/s", "TFLOP/s", "copy us", "ratio", "key  [variant]");
    CopyTimes copy_times = {0};
    visit_keys(&survey, bench_key, &copy_times);
    free(copy_times.items);
    return end_survey(&survey, "timed");
}
