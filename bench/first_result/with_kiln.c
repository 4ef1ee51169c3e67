/* Kiln's first result in a fresh process, timed step by step. It prints the report that measure.py reads.
 *
 *     build/bin/bench_first_result dist/kernels.kiln 'instance_norm_fwd n=8 c=64 spatial=784'
 */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "kiln.h"

enum { EXIT_USAGE = 2, MOST_ELEMENTS = 1 << 28 };

typedef struct {
    size_t planes, spatial, bytes;
} Shape;

/* When each step ended, in seconds on the clock that all processes share. */
typedef struct {
    double context, open, lookup, workspace, launch, synchronise;
} Moments;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void check(kiln_status status) {
    if (status != KILN_OK)
        fail(kiln_last_error());
}

/* A plan knows the extents too, but asking for one would warm all that is to be timed. */
static bool read_shape(const char *key, Shape *shape) {
    int n, c, spatial, end = 0;
    if (sscanf(key, "instance_norm_fwd n=%9d c=%9d spatial=%9d%n", &n, &c, &spatial, &end) != 3 || key[end])
        return false;
    *shape = (Shape){(size_t)n * c, spatial, sizeof(float) * n * c * spatial};
    return n >= 1 && c >= 1 && spatial >= 2 && (double)n * c * spatial <= MOST_ELEMENTS;
}

static void *upload(const void *host, size_t bytes) {
    void *device;
    check(kiln_allocate(bytes, &device));
    check(kiln_copy_to_device(device, host, bytes));
    return device;
}

static Moments first_result(const char *path, const char *key, const void *x, void *y) {
    kiln_pack *pack;
    kiln_plan *plan;
    void *workspace;
    kiln_arg args[] = {kiln_buffer("x", x), kiln_buffer("y", y)};

    Moments ended = {.context = now()};
    check(kiln_open(path, &pack));
    ended.open = now();
    check(kiln_lookup(pack, key, &plan));
    ended.lookup = now();
    check(kiln_allocate(kiln_workspace_bytes(plan), &workspace));
    ended.workspace = now();
    check(kiln_launch(plan, args, 2, workspace, kiln_workspace_bytes(plan), NULL));
    ended.launch = now();
    check(kiln_synchronize(NULL));
    ended.synchronise = now();

    check(kiln_free(workspace));
    kiln_plan_free(plan);
    kiln_close(pack);
    return ended;
}

/* |y - formula| / |formula|, with the formula in double. */
static double relative_error(Shape shape, const float *x, const float *y) {
    double errors = 0, squares = 0, count = (double)shape.spatial;
    for (size_t plane = 0; plane < shape.planes; plane++, x += shape.spatial, y += shape.spatial) {
        double mean = 0, variance = 0;
        for (size_t i = 0; i < shape.spatial; i++)
            mean += x[i] / count;
        for (size_t i = 0; i < shape.spatial; i++)
            variance += pow(x[i] - mean, 2) / count;
        for (size_t i = 0; i < shape.spatial; i++) {
            double expected = (x[i] - mean) / sqrt(variance + 1e-5);
            errors += pow(y[i] - expected, 2);
            squares += pow(expected, 2);
        }
    }
    return sqrt(errors / squares);
}

static void report(Moments ended, double error) {
    if (!isfinite(error))
        fail("the result is not finite");
    printf("{\"context\": %.6f, \"finished\": %.6f, \"error\": %.1e,\n", ended.context, ended.synchronise, error);
    printf(" \"steps\": {\"open\": %.6f, \"lookup\": %.6f, \"workspace\": %.6f,", ended.open - ended.context,
           ended.lookup - ended.open, ended.workspace - ended.lookup);
    printf(" \"launch\": %.6f, \"synchronise\": %.6f}}\n", ended.launch - ended.workspace,
           ended.synchronise - ended.launch);
}

int main(int argc, char **argv) {
    Shape shape;
    if (argc != 3 || !read_shape(argv[2], &shape)) {
        fprintf(stderr, "usage: %s PACK 'instance_norm_fwd n=N c=C spatial=S'\n", argv[0]);
        fprintf(stderr, "N and C are at least 1, S is at least 2, and their product is at most %d\n", MOST_ELEMENTS);
        return EXIT_USAGE;
    }
    float *x = calloc(1, shape.bytes), *y = malloc(shape.bytes);
    if (!x || !y)
        fail("no memory for the tensors");
    for (size_t i = 0; i < shape.bytes / sizeof *x; i++)
        x[i] = (float)(i * 7919 % 4001) / 1000 - 1;
    memset(y, 0xff, shape.bytes); /* NaNs, so that an element left unwritten shows */
    void *device_x = upload(x, shape.bytes), *device_y = upload(y, shape.bytes);

    Moments ended = first_result(argv[1], argv[2], device_x, device_y);

    check(kiln_copy_to_host(y, device_y, shape.bytes));
    report(ended, relative_error(shape, x, y));
    check(kiln_free(device_y));
    check(kiln_free(device_x));
    free(y);
    free(x);
    return EXIT_SUCCESS;
}
