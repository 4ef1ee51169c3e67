#include "weights.h"

#include <errno.h>
#include <string.h>

#include "failure.h"

enum { ALIGNMENT = 256, MOST_BLOCKS = 100, MOST_CLASSES = 1 << 20 };
static const char magic[8] = "resnet1\n";

static size_t padded(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static char *read_whole(const char *path, size_t *bytes) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0)
        fail("%s: %s", path, strerror(errno));
    char *content = allocate((size_t)size);
    *bytes = fread(content, 1, (size_t)size, file);
    fclose(file);
    return content;
}

static int is_sound(Design design, size_t file_bytes) {
    for (int stage = 0; stage < STAGES; stage++)
        if (design.blocks[stage] < 1 || design.blocks[stage] > MOST_BLOCKS)
            return 0;
    return design.classes >= 1 && design.classes <= MOST_CLASSES && ALIGNMENT + padded(design.label_bytes) < file_bytes;
}

Weights load_weights(const char *path) {
    Weights weights = {.path = path};
    size_t bytes;
    char *content = read_whole(path, &bytes);
    if (bytes < ALIGNMENT || memcmp(content, magic, sizeof magic) != 0)
        fail("%s is not a file that fetch.py wrote", path);
    memcpy(&weights.design, content + sizeof magic, sizeof weights.design);
    if (!is_sound(weights.design, bytes))
        fail("%s is damaged: fetch it again", path);

    weights.labels = memcpy(allocate(weights.design.label_bytes), content + ALIGNMENT, weights.design.label_bytes);
    size_t start = ALIGNMENT + padded(weights.design.label_bytes);
    weights.layer_bytes = bytes - start;
    check(kiln_allocate(weights.layer_bytes, (void **)&weights.layers));
    check(kiln_copy_to_device(weights.layers, content + start, weights.layer_bytes));
    free(content);
    return weights;
}

void free_weights(Weights *weights) {
    check(kiln_free(weights->layers));
    free(weights->labels);
}

const void *take_tensor(Weights *weights, size_t bytes) {
    const char *tensor = weights->layers + weights->taken;
    weights->taken += padded(bytes);
    if (weights->taken > weights->layer_bytes)
        fail("%s ends before its last layer: fetch it again", weights->path);
    return tensor;
}

const char *label_of(const Weights *weights, int class_index) {
    const char *label = weights->labels, *end = label + weights->design.label_bytes;
    for (int i = 0; i < class_index && label < end; i++)
        label += strlen(label) + 1;
    return label < end ? label : "";
}
