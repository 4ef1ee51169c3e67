/* Classifies pictures with a pretrained ResNet, as one CUDA graph. It needs libkiln, libc and the driver.
 * docs/resnet.md shows how to build and run it. */
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

#include "failure.h"
#include "network.h"
#include "picture.h"

static const char usage[] = "usage: example-resnet PACK WEIGHTS PICTURE.ppm... [OPTION]...\n"
                            "  --batch N      repeat the pictures until there are N\n"
                            "  --size N       scale them to N x N pixels (default: 224)\n"
                            "  --logits FILE  write all the logits there, as f32\n"
                            "  --time N       print where the time went, and the median latency of N trials";

enum { SHOWN_CLASSES = 5, RUNS_PER_TRIAL = 10, LARGEST_NUMBER = 4096 };

typedef struct {
    const char *pack, *weights, *logits;
    char **pictures;
    int picture_count, batch, size, trials;
} Options;

static int parse_number(const char *option, const char *text) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > LARGEST_NUMBER)
        fail("%s takes a number from 1 to %d, not '%s'", option, LARGEST_NUMBER, text);
    return (int)number;
}

static Options parse_options(int count, char **words) {
    int files = 1;
    while (files < count && words[files][0] != '-')
        files++;
    if (files < 4 || (count - files) % 2 != 0)
        fail("%s", usage);
    Options options = {words[1], words[2], NULL, words + 3, files - 3, .batch = files - 3, .size = 224};
    for (int i = files; i < count; i += 2) {
        if (strcmp(words[i], "--batch") == 0)
            options.batch = parse_number(words[i], words[i + 1]);
        else if (strcmp(words[i], "--size") == 0)
            options.size = parse_number(words[i], words[i + 1]);
        else if (strcmp(words[i], "--time") == 0)
            options.trials = parse_number(words[i], words[i + 1]);
        else if (strcmp(words[i], "--logits") == 0)
            options.logits = words[i + 1];
        else
            fail("there is no option '%s'\n%s", words[i], usage);
    }
    if (options.batch < options.picture_count)
        fail("--batch %d is less than the %d pictures", options.batch, options.picture_count);
    return options;
}

/* ---- In and out ---- */

static float *read_pictures(const Options *options, size_t floats_each) {
    float *planes = allocate(options->batch * floats_each * sizeof(float));
    for (int i = 0; i < options->batch; i++) {
        if (i < options->picture_count)
            read_picture(options->pictures[i], options->size, planes + i * floats_each);
        else
            memcpy(planes + i * floats_each, planes + i % options->picture_count * floats_each,
                   floats_each * sizeof(float));
    }
    return planes;
}

static void print_likeliest(const Weights *weights, const float *logits) {
    bool *is_shown = allocate(weights->design.classes * sizeof(bool));
    for (uint32_t shown = 0; shown < SHOWN_CLASSES && shown < weights->design.classes; shown++) {
        int best = -1;
        for (int i = 0; i < (int)weights->design.classes; i++)
            if (!is_shown[i] && (best < 0 || logits[i] > logits[best]))
                best = i;
        is_shown[best] = true;
        printf("%8.3f  %s\n", logits[best], label_of(weights, best));
    }
    free(is_shown);
}

static void write_floats(const char *path, const float *values, size_t count) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(values, sizeof(float), count, file) != count || fclose(file) != 0)
        fail("%s: %s", path, strerror(errno));
}

/* ---- Timing ---- */

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int compare(const void *first, const void *second) {
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static double median_latency(const Network *network, int trials) {
    double times[LARGEST_NUMBER];
    for (int trial = 0; trial < trials; trial++) {
        double start = milliseconds();
        for (int run = 0; run < RUNS_PER_TRIAL; run++)
            check(kiln_graph_launch(network->graph, NULL));
        check(kiln_synchronize(NULL));
        times[trial] = (milliseconds() - start) / RUNS_PER_TRIAL;
    }
    qsort(times, trials, sizeof *times, compare);
    return times[trials / 2];
}

int main(int count, char **words) {
    Options options = parse_options(count, words);
    size_t floats_each = (size_t)COLOURS * options.size * options.size;
    float *pictures = read_pictures(&options, floats_each);

    double start = milliseconds();
    check(kiln_use_device(0));
    double with_context = milliseconds();
    Weights weights = load_weights(options.weights);
    size_t classes = weights.design.classes;
    float *logits = allocate(options.batch * classes * sizeof(float));
    double with_weights = milliseconds();

    kiln_pack *pack;
    check(kiln_open(options.pack, &pack));
    Network network = record_network(pack, &weights, options.batch, options.size);
    check(kiln_copy_to_device(network.pictures, pictures, options.batch * floats_each * sizeof(float)));
    check(kiln_graph_launch(network.graph, NULL));
    check(kiln_copy_to_host(logits, network.logits, options.batch * classes * sizeof(float)));
    double with_result = milliseconds();

    for (int i = 0; i < options.picture_count; i++) {
        puts(options.pictures[i]);
        print_likeliest(&weights, logits + i * classes);
    }
    if (options.logits)
        write_floats(options.logits, logits, options.batch * classes);
    if (options.trials)
        printf("context %.1f ms, weights %.1f ms, first result %.2f ms, latency %.4f ms\n", with_context - start,
               with_weights - with_context, with_result - with_weights, median_latency(&network, options.trials));

    free_network(&network);
    kiln_close(pack);
    free_weights(&weights);
    free(logits);
    free(pictures);
    return EXIT_SUCCESS;
}
