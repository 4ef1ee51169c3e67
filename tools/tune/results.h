/* What the tuner prints: progress, a row for each shape, and the totals. */
#ifndef KILN_TOOL_TUNE_RESULTS_H
#define KILN_TOOL_TUNE_RESULTS_H

#include "contest.h"

typedef struct {
    size_t shapes, reported, improved, unfinished;
    size_t measured, rejected; /* candidates, in this run */
    size_t failures;           /* keys and shapes that could not be tuned, or whose untuned choice is unsound */
    size_t gain_count;
    double gain_logs, best_gain;
} Totals;

void begin_results(const Setting *setting);
void show_progress(const Contest *contest);
void report_contest(const Contest *contest, Totals *totals);

/* Returns the exit status. */
int end_results(const Setting *setting, const Totals *totals, const char *path, double seconds);

#endif
