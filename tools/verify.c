/* kiln verify */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "pool.h"
#include "survey.h"
#include "trial.h"

enum { MOST_FAULTS_SHOWN = 12 };

/* Of one plan, over all the cases of a key. */
typedef struct {
    const kiln_plan *plan;
    unsigned cases_run;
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
static bool may_refuse(const Options *options, const kiln_plan *plan, const Case *call) {
    return !plan->fallback.variant && (call->shifted || options->each_variant);
}

static bool needs_clean_workspace(const Trial *trial, const kiln_plan *plan, const Expected *expected) {
    Findings findings;
    return kiln_workspace_bytes(plan) && run_trial(trial, plan, expected, true, &findings) == KILN_OK &&
           outputs_are_right(trial->signature, trial->call, &findings);
}

static void try_plan(const Options *options, const Trial *trial, const Expected *expected, Outcome *outcome) {
    const kiln_plan *plan = outcome->plan;
    const char *name = trial->call->name;
    set_activity("%s, case '%s', variant %s", trial->signature->text, name,
                 kiln_text(plan->key.pack, plan->primary.variant->name));
    Findings findings;
    kiln_status status = run_trial(trial, plan, expected, false, &findings);
    if (status == KILN_ERROR_ARGUMENT && may_refuse(options, plan, trial->call)) {
        add_word(&outcome->refused, "%s", name);
    } else if (status != KILN_OK) {
        add_word(&outcome->faults, "%s: the launch failed: %s", name, kiln_last_error());
    } else {
        outcome->cases_run++;
        judge(trial->signature, trial->call, &findings, &outcome->worst, &outcome->faults);
        if (!outputs_are_right(trial->signature, trial->call, &findings) &&
            needs_clean_workspace(trial, plan, expected))
            add_word(&outcome->faults, "%s: it relies on a clean workspace: with zeros there, it is right", name);
    }
}

/* The reference is slow, so the cases are the outer loop, and its results serve every plan. */
static kiln_status try_cases(const Options *options, const Signature *signature, Cases cases,
                             const kiln_plan *reference, Outcome *outcomes, size_t count) {
    PoolMark mark = pool_mark();
    Expected expected;
    kiln_status status = KILN_OK;
    for (size_t i = 0; i < cases.count && status == KILN_OK; i++) {
        Trial trial = {signature, &cases.items[i], options->seed, options->quick};
        if (i == 0 || !share_reference(signature, &cases.items[i - 1], trial.call)) {
            set_activity("%s, case '%s', the reference", signature->text, trial.call->name);
            pool_release(mark);
            status = run_reference(&trial, reference, &expected);
        }
        for (size_t j = 0; j < count && status == KILN_OK; j++)
            try_plan(options, &trial, &expected, &outcomes[j]);
    }
    pool_release(mark);
    return status;
}

/* ---- Reporting ---- */

static void say_quoted(kiln_message *message, const char *word) {
    kiln_say(message, " '");
    for (; *word; word++)
        kiln_say(message, *word == '\'' ? "%c\\''" : "%c", *word);
    kiln_say(message, "'");
}

static void say_command(kiln_message *message, const Options *options, const char *key) {
    kiln_say(message, "kiln verify");
    say_quoted(message, options->pack_path);
    say_quoted(message, key);
    kiln_say(message, " --seed %" PRIu64 "%s%s%s%s", options->seed, options->quick ? " --quick" : "",
             options->each_variant ? " --each-variant" : "", options->specialised ? " --specialised" : "",
             options->general ? " --general" : "");
}

static void print_outcome(const Signature *signature, const Outcome *outcome, const char *command) {
    const Words *faults = &outcome->faults;
    printf("%-6s  error %7.1e of %5.0e  %2u cases  %s  [%s]", faults->count ? "FAILED" : "ok", outcome->worst.error,
           outcome->worst.tolerance, outcome->cases_run, signature->text,
           kiln_text(signature->key.pack, outcome->plan->primary.variant->name));
    if (outcome->refused.count)
        printf("  (no fallback, so it refused %zu more, such as '%s')", outcome->refused.count,
               outcome->refused.items[0]);
    putchar('\n');
    for (size_t i = 0; i < faults->count && i < MOST_FAULTS_SHOWN; i++)
        printf("    %s\n", faults->items[i]);
    if (faults->count > MOST_FAULTS_SHOWN)
        printf("    and %zu more, which --json shows\n", faults->count - MOST_FAULTS_SHOWN);
    if (faults->count)
        printf("    to repeat: %s\n", command);
}

static json_t *document_outcome(const Signature *signature, const Outcome *outcome, const char *command) {
    const pack_variant *fallback = outcome->plan->fallback.variant;
    json_t *row = new_row(signature, outcome->plan->primary.variant);
    set_text(row, "fallback", fallback ? kiln_text(signature->key.pack, fallback->name) : NULL);
    set_boolean(row, "passed", !outcome->faults.count);
    set_real(row, "error", outcome->worst.error);
    set_real(row, "tolerance", outcome->worst.tolerance);
    set_integer(row, "cases", outcome->cases_run);
    set_words(row, "refused", &outcome->refused);
    set_words(row, "faults", &outcome->faults);
    if (outcome->faults.count)
        set_text(row, "repeat", command);
    return row;
}

static void report_outcome(Survey *survey, const Signature *signature, Outcome *outcome) {
    if (!outcome->cases_run && !outcome->faults.count)
        add_word(&outcome->faults, "no case could be run, so nothing was checked");
    ++*(outcome->faults.count ? &survey->failed : &survey->passed);
    char command[8192];
    kiln_message message = kiln_message_in(command, sizeof command);
    say_command(&message, survey->options, signature->text);
    if (survey->options->json)
        print_row(document_outcome(signature, outcome, command));
    else
        print_outcome(signature, outcome, command);
}

static void verify_key(Survey *survey, const Signature *signature, Plans plans, void *context) {
    (void)context;
    kiln_plan *reference;
    if (kiln_plan_reference(survey->pack, &signature->key, &reference) != KILN_OK) {
        report_error(survey, signature->text);
        return;
    }
    Cases cases = list_cases(signature, rules_allow, survey->options->quick);
    Outcome *outcomes = allocate(plans.count, sizeof *outcomes);
    for (size_t i = 0; i < plans.count; i++)
        outcomes[i].plan = plans.items[i];

    kiln_status status = try_cases(survey->options, signature, cases, reference, outcomes, plans.count);
    if (status != KILN_OK)
        report_error(survey, signature->text);
    for (size_t i = 0; i < plans.count; i++) {
        if (status == KILN_OK)
            report_outcome(survey, signature, &outcomes[i]);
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
    visit_keys(&survey, verify_key, NULL);
    return end_survey(&survey, "passed");
}
