/* A process that uses the device, so that this one outlives a kernel's fault or hang. It is a fork, made when a task
 * finds none. So this process must never start the driver, and a job may point only to what is older than all tasks. */
#ifndef KILN_TOOL_TUNE_WORKER_H
#define KILN_TOOL_TUNE_WORKER_H

#include <stddef.h>

enum { MOST_JOB_BYTES = 64 << 10 };

typedef void Task(void *job);

/* Returns null, or why the worker died, which lasts until the next call. Either way the job is as the task left it. */
const char *run_in_worker(Task *task, void *job, size_t bytes);

void stop_worker(void);

#endif
