/* sum PACK: runs the column_sum example twice over as one graph, with new inputs for each launch of it. */
#include <stdio.h>
#include <stdlib.h>

#include "kiln.h"

enum { M = 5, N = 64 };

typedef struct {
    kiln_plan *plan;
    void *x, *first, *second, *workspace;
} Sums;

static void check(kiln_status status) {
    if (status != KILN_OK) {
        fprintf(stderr, "%s\n", kiln_last_error());
        exit(EXIT_FAILURE);
    }
}

/* first = 2 * sums, then second = 3 * sums + first. */
static kiln_status queue(void *stream, void *user) {
    const Sums *sums = user;
    size_t bytes = kiln_workspace_bytes(sums->plan);
    kiln_arg first[] = {kiln_buffer("x", sums->x), kiln_buffer("y", sums->first), kiln_scalar("scale", 2)};
    kiln_arg second[] = {kiln_buffer("x", sums->x), kiln_buffer("y", sums->second), kiln_scalar("scale", 3),
                         kiln_buffer("bias", sums->first)};
    kiln_status status = kiln_launch(sums->plan, first, 3, sums->workspace, bytes, stream);
    return status ? status : kiln_launch(sums->plan, second, 4, sums->workspace, bytes, stream);
}

static int count_right(const kiln_graph *graph, const Sums *sums, int offset) {
    float x[M][N], y[N];
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++)
            x[i][j] = (float)(offset + i * j);
    check(kiln_copy_to_device(sums->x, x, sizeof x));
    check(kiln_graph_launch(graph, NULL));
    check(kiln_copy_to_host(y, sums->second, sizeof y));
    int right = 0;
    for (int j = 0; j < N; j++) {
        int sum = M * offset + j * M * (M - 1) / 2;
        right += y[j] == (float)(5 * sum);
    }
    return right;
}

int main(int argc, char **argv) {
    kiln_pack *pack;
    Sums sums;
    check(kiln_open(argc > 1 ? argv[1] : NULL, &pack));
    check(kiln_lookup(pack, "column_sum m=5 n=64", &sums.plan));
    check(kiln_allocate(sizeof(float[M][N]), &sums.x));
    check(kiln_allocate(sizeof(float[N]), &sums.first));
    check(kiln_allocate(sizeof(float[N]), &sums.second));
    check(kiln_allocate(kiln_workspace_bytes(sums.plan), &sums.workspace));

    kiln_graph *graph;
    check(kiln_graph_record(queue, &sums, &graph));
    kiln_plan_free(sums.plan);
    printf("%d of %d are right\n", count_right(graph, &sums, 1) + count_right(graph, &sums, 100), 2 * N);

    kiln_graph_free(graph);
    check(kiln_free(sums.workspace));
    check(kiln_free(sums.second));
    check(kiln_free(sums.first));
    check(kiln_free(sums.x));
    kiln_close(pack);
    return EXIT_SUCCESS;
}
