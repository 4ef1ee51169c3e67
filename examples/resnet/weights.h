/* The file that fetch.py writes. It is little-endian, and each part starts at a multiple of 256 bytes:
 *
 *     header     "resnet1\n", then the members of Design
 *     labels     each ended by a NUL
 *     layers     in the order in which they run: a bf16 weight with its input channels last, then an f32 bias
 */
#ifndef RESNET_WEIGHTS_H
#define RESNET_WEIGHTS_H

#include <stddef.h>
#include <stdint.h>

enum { STAGES = 4 };

typedef struct {
    uint32_t is_bottleneck, blocks[STAGES], classes, label_bytes;
} Design;

typedef struct {
    const char *path;
    Design design;
    char *labels;
    char *layers; /* on the device */
    size_t layer_bytes, taken;
} Weights;

Weights load_weights(const char *path);
void free_weights(Weights *weights);

/* The next tensor of the layers. */
const void *take_tensor(Weights *weights, size_t bytes);

const char *label_of(const Weights *weights, int class_index);

#endif
