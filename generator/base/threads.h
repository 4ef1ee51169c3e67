/* Independent jobs on several threads, with the same messages in the same order as on one. */
#ifndef KILNC_THREADS_H
#define KILNC_THREADS_H

#include "arena.h"

void set_thread_count(size_t count); /* 1 at first */

/* Gives each item to the job, on any thread. That attempt ends where it would fail or warn, and says nothing; the job
 * then gets those items again, in order and on this thread. Jobs may share the arena and the expressions. */
typedef void Job(void *item);
typedef LIST(void *) Items;
void run_jobs(Job *job, Items items);

#endif
