#include "threads.h"

#include <pthread.h>
#include <stdatomic.h>

#include "report.h"

enum { STACK_BYTES = 16 << 20 }; /* lowering recurses deeply, and a thread's default may be small */

static size_t thread_count = 1;

void set_thread_count(size_t count) { thread_count = count; }

typedef struct {
    Job *job;
    Items items;
    bool *is_done;
    atomic_size_t next;
} Queue;

static void *take_jobs(void *shared) {
    Queue *queue = shared;
    for (size_t i; (i = queue->next++) < queue->items.count;)
        queue->is_done[i] = run_silently(queue->job, queue->items.items[i]);
    return NULL;
}

void run_jobs(Job *job, Items items) {
    Queue queue = {job, items, .is_done = allocate(items.count * sizeof(bool))};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    LIST(pthread_t) threads = {0};
    for (pthread_t thread; threads.count + 1 < thread_count && threads.count + 1 < items.count &&
                           pthread_create(&thread, &attributes, take_jobs, &queue) == 0;)
        PUSH(threads, thread);
    pthread_attr_destroy(&attributes);

    take_jobs(&queue);
    for (size_t i = 0; i < threads.count; i++)
        pthread_join(threads.items[i], NULL);
    for (size_t i = 0; i < items.count; i++)
        if (!queue.is_done[i])
            job(items.items[i]);
}
