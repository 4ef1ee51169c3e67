/* kiln verify */
#include <stdlib.h>

#include "commands.h"
#include "emulation.h"
#include "pool.h"
#include "random.h"
#include "repeat.h"
#include "sweep/sweep.h"
#include "trial.h"

enum { MOST_FAULTS_SHOWN = 12 };

/* Of one plan, over all the cases of a key. */
typedef struct {
    Subject *subject;
    char *repeat;
    unsigned cases_run;
    bool stopped; /* by a fault that the emulator reported, which the later cases would only report again */
    WorstError worst;
    Words faults, refused;
} Outcome;

static bool rules_allow(const Signature *signature, const Case *call) {
    kiln_call arguments = {.given = call->given};
    for (unsigned i = 0; i < signature->count; i++)
        arguments.values[i] = shift_of(signature, call, i);
    return kiln_check_rules(&signature->key, &arguments) == KILN_OK;
}

/* A plan with no fallback may refuse under-aligned pointers. A variant that is run alone may refuse other calls too,
 * which lookup would have given to its fallback. */
static bool may_refuse(const Subject *subject, const Case *call) {
    return !subject->plan->fallback.variant && (call->shifted || subject->alone);
}

static bool needs_clean_workspace(const Trial *trial, const kiln_plan *plan, const Expected *expected) {
    Findings findings;
    return kiln_workspace_bytes(plan) && run_trial(trial, plan, expected, true, &findings) == KILN_OK &&
           outputs_are_right(trial->signature, trial->call, &findings);
}

static void try_plan(const Trial *trial, const Expected *expected, Outcome *outcome) {
    const kiln_plan *plan = outcome->subject->plan;
    const char *name = trial->call->name;
    set_activity("%s, case '%s', variant %s", trial->signature->text, name,
                 kiln_text(plan->key.pack, plan->primary.variant->name));
    Findings findings;
    kiln_status status = run_trial(trial, plan, expected, false, &findings);
    if (status == KILN_ERROR_ARGUMENT && may_refuse(outcome->subject, trial->call)) {
        add_word(&outcome->refused, "%s", name);
    } else if (status != KILN_OK) {
        add_word(&outcome->faults, "%s: the launch failed: %s", name, kiln_last_error());
        outcome->stopped = is_emulated() && status == KILN_ERROR_DRIVER;
    } else {
        outcome->cases_run++;
        judge(trial->signature, trial->call, &findings, &outcome->worst, &outcome->faults);
        if (!outputs_are_right(trial->signature, trial->call, &findings) &&
            needs_clean_workspace(trial, plan, expected))
            add_word(&outcome->faults, "%s: it relies on a clean workspace: with zeros there, it is right", name);
    }
}

static kiln_status consult_reference(const Trial *trial, const kiln_plan *reference, Expected *expected) {
    char place[sizeof trial->call->name + 32];
    snprintf(place, sizeof place, "case '%s', the reference", trial->call->name);
    set_activity("%s, %s", trial->signature->text, place);
    kiln_status status = run_reference(trial, reference, expected);
    if (status != KILN_OK)
        kiln_locate_error(place);
    return status;
}

static uint64_t pick_for(const Signature *signature, uint64_t seed) {
    for (const char *letter = signature->text; *letter; letter++)
        seed = random_bits(seed, (unsigned char)*letter);
    return seed;
}

/* A brief trial takes the first case that runs, the one with varied scalars, and one that changes with the key. */
static bool wants_case(const Outcome *outcome, Cases cases, size_t index, uint64_t pick) {
    const Case *call = &cases.items[index];
    return !outcome->stopped && (!outcome->subject->brief || !outcome->cases_run || (call->varied && !call->shifted) ||
                                 index == pick % cases.count);
}

/* The reference is slow, so the cases are the outer loop, and its results serve every plan. */
static kiln_status try_cases(const Options *options, const Signature *signature, Cases cases,
                             const kiln_plan *reference, Outcome *outcomes, size_t count) {
    PoolMark mark = pool_mark();
    Expected expected;
    uint64_t pick = pick_for(signature, options->seed);
    size_t known = SIZE_MAX; /* the case whose results are expected */
    kiln_status status = KILN_OK;
    for (size_t i = 0; i < cases.count && status == KILN_OK; i++) {
        Trial trial = {signature, &cases.items[i], options->seed, options->quick || is_emulated()};
        for (Outcome *outcome = outcomes; outcome < outcomes + count && status == KILN_OK; outcome++) {
            if (!wants_case(outcome, cases, i, pick))
                continue;
            set_repeat_command(outcome->repeat);
            if (known == SIZE_MAX || !share_reference(signature, &cases.items[known], trial.call)) {
                pool_release(mark);
                status = consult_reference(&trial, reference, &expected);
                known = i;
            }
            if (status == KILN_OK)
                try_plan(&trial, &expected, outcome);
        }
    }
    pool_release(mark);
    set_repeat_command(NULL);
    return status;
}

/* ---- Reporting ---- */

static void print_outcome(const Signature *signature, const Outcome *outcome) {
    const Words *faults = &outcome->faults;
    printf("%-6s  error %7.1e of %5.0e  %2u cases  %s  [%s]", faults->count ? "FAILED" : "ok", outcome->worst.error,
           outcome->worst.tolerance, outcome->cases_run, signature->text,
           kiln_text(signature->key.pack, outcome->subject->plan->primary.variant->name));
    if (outcome->refused.count)
        printf("  (no fallback, so it refused %zu more, such as '%s')", outcome->refused.count,
               outcome->refused.items[0]);
    putchar('\n');
    for (size_t i = 0; i < faults->count && i < MOST_FAULTS_SHOWN; i++)
        print_indented(faults->items[i]);
    if (faults->count > MOST_FAULTS_SHOWN)
        printf("    and %zu more, which --json shows\n", faults->count - MOST_FAULTS_SHOWN);
    if (faults->count)
        printf("    to repeat: %s\n", outcome->repeat);
}

static json_t *document_outcome(const Signature *signature, const Outcome *outcome) {
    const pack_variant *fallback = outcome->subject->plan->fallback.variant;
    json_t *row = new_row(signature, outcome->subject->plan->primary.variant);
    set_text(row, "fallback", fallback ? kiln_text(signature->key.pack, fallback->name) : NULL);
    set_boolean(row, "passed", !outcome->faults.count);
    set_real(row, "error", outcome->worst.error);
    set_real(row, "tolerance", outcome->worst.tolerance);
    set_integer(row, "cases", outcome->cases_run);
    set_words(row, "refused", &outcome->refused);
    set_words(row, "faults", &outcome->faults);
    if (outcome->faults.count)
        set_text(row, "repeat", outcome->repeat);
    return row;
}

static void report_outcome(Survey *survey, const Signature *signature, Outcome *outcome) {
    outcome->subject->has_run = outcome->cases_run || outcome->stopped;
    if (!outcome->cases_run && !outcome->faults.count)
        add_word(&outcome->faults, "no case could be run, so nothing was checked");
    ++*(outcome->faults.count ? &survey->failed : &survey->passed);
    if (survey->options->json)
        print_row(document_outcome(signature, outcome));
    else
        print_outcome(signature, outcome);
}

static Outcome new_outcome(const Survey *survey, const Signature *signature, Subject *subject) {
    const char *variant = subject->alone ? kiln_text(survey->pack, subject->plan->primary.variant->name) : NULL;
    return (Outcome){.subject = subject,
                     .repeat = repeat_command(survey->options, &survey->device, signature->text, variant)};
}

static void verify_key(Survey *survey, const Signature *signature, Subjects subjects, void *context) {
    (void)context;
    kiln_plan *reference;
    if (kiln_plan_reference(survey->pack, &signature->key, &reference) != KILN_OK) {
        report_error(survey, signature->text, NULL);
        return;
    }
    Cases cases = list_cases(signature, rules_allow, survey->options->quick);
    Outcome *outcomes = allocate(subjects.count, sizeof *outcomes);
    for (size_t i = 0; i < subjects.count; i++)
        outcomes[i] = new_outcome(survey, signature, &subjects.items[i]);

    kiln_status status = try_cases(survey->options, signature, cases, reference, outcomes, subjects.count);
    if (status != KILN_OK)
        report_error(survey, signature->text, outcomes[0].repeat);
    for (size_t i = 0; i < subjects.count; i++) {
        if (status == KILN_OK)
            report_outcome(survey, signature, &outcomes[i]);
        free(outcomes[i].repeat);
        free_words(&outcomes[i].faults);
        free_words(&outcomes[i].refused);
    }
    free(outcomes);
    free(cases.items);
    kiln_plan_free(reference);
}

static bool has_references(const pack_tables *tables) {
    for (uint32_t i = 0; i < tables->variants_count; i++)
        if (tables->variants[i].flags & PACK_REFERENCE)
            return true;
    return false;
}

int verify_command(const Options *options, kiln_pack *pack) {
    if (!has_references(&pack->tables))
        fail("%s has no references to compare with: build it with kilnc --with-reference", options->pack_path);
    Survey survey;
    begin_survey(&survey, options, pack);
    if (options->sweep)
        sweep_variants(&survey, verify_key);
    else
        visit_keys(&survey, verify_key, NULL);
    return end_survey(&survey, "passed");
}
