#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

void fault(const char *kind, const char *pattern, ...) {
    char what[REPORT_BYTES / 2], who[REPORT_BYTES / 4] = "";
    va_list values;
    va_start(values, pattern);
    vsnprintf(what, sizeof what, pattern, values);
    va_end(values);
    if (thread)
        snprintf(who, sizeof who, ", block " INDEX_PATTERN ", thread " INDEX_PATTERN "%s%.240s",
                 INDEX_VALUES(block->index), INDEX_VALUES(thread->index), thread->site ? ", at " : "",
                 thread->site ? source_lines(thread->site).text : "");
    snprintf(launch.report, REPORT_BYTES, "%s in kernel %.200s%s: %s", kind, launch.kernel->name, who, what);
    abandon_launch();
}

void *insist_on(void *allocated) {
    if (!allocated)
        fault("no memory", "the host has too little to emulate this launch");
    return allocated;
}

void *reserve(size_t bytes) {
    void *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    madvise(insist_on(mapping == MAP_FAILED ? NULL : mapping), bytes, MADV_NOHUGEPAGE);
    return mapping;
}
