/* program PACK...: a user's program, whose threads all run `ticket` from each pack at once. It prints the order in
 * which the kernel's threads ran, which must be the same for all. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kiln.h"

enum { HOST_THREADS = 4, TICKETS = 12, REPEATS = 20 };

typedef struct {
    kiln_pack *pack;
    unsigned order[TICKETS];
} Job;

static void check(bool holds, const char *message) {
    if (!holds) {
        puts(message);
        exit(EXIT_FAILURE);
    }
}

static void insist(kiln_status status) { check(status == KILN_OK, kiln_last_error()); }

static void *work(void *argument) {
    Job *job = argument;
    kiln_plan *plan;
    void *order, *too_short, *workspace;
    insist(kiln_lookup(job->pack, "ticket", &plan));
    size_t bytes = kiln_workspace_bytes(plan);
    insist(kiln_allocate(bytes, &workspace));
    insist(kiln_allocate(sizeof job->order, &order));
    insist(kiln_allocate(sizeof job->order - 1, &too_short));
    for (int i = 0; i < REPEATS; i++) {
        kiln_arg wrong = kiln_buffer("order", too_short), right = kiln_buffer("order", order);
        check(kiln_launch(plan, &wrong, 1, workspace, bytes, NULL) == KILN_ERROR_DRIVER, "an overrun went unnoticed");
        check(strstr(kiln_last_error(), "byte 44 of an allocation, which has 47"), kiln_last_error());
        insist(kiln_launch(plan, &right, 1, workspace, bytes, NULL));
    }
    insist(kiln_copy_to_host(job->order, order, sizeof job->order));
    check(kiln_copy_to_host(job->order, too_short, sizeof job->order) == KILN_ERROR_DRIVER, "a copy overran");
    insist(kiln_free(workspace));
    insist(kiln_free(order));
    check(kiln_free((char *)too_short + 4) == KILN_ERROR_DRIVER, "a wrong address was freed");
    insist(kiln_free(too_short));
    kiln_plan_free(plan);
    return NULL;
}

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        kiln_pack *pack;
        insist(kiln_open(paths[i], &pack));
        insist(kiln_preload(pack));
        Job jobs[HOST_THREADS];
        pthread_t threads[HOST_THREADS];
        for (int j = 0; j < HOST_THREADS; j++) {
            jobs[j].pack = pack;
            check(pthread_create(&threads[j], NULL, work, &jobs[j]) == 0, "no thread");
        }
        for (int j = 0; j < HOST_THREADS; j++) {
            pthread_join(threads[j], NULL);
            check(memcmp(jobs[j].order, jobs[0].order, sizeof jobs->order) == 0, "the orders differ");
        }
        for (int j = 0; j < TICKETS; j++)
            printf("%u%c", jobs[0].order[j], j + 1 < TICKETS ? ' ' : '\n');
        kiln_close(pack);
    }
    void *huge;
    check(kiln_allocate(SIZE_MAX - 100, &huge) == KILN_ERROR_MEMORY, "it has more memory than there is");
    return EXIT_SUCCESS;
}
