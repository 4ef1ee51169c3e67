/* A ResNet in bf16 and nhwc, recorded as one CUDA graph. */
#ifndef RESNET_NETWORK_H
#define RESNET_NETWORK_H

#include "kiln.h"
#include "weights.h"

typedef struct {
    kiln_graph *graph;
    float *pictures; /* on the device: [batch, 3, size, size] */
    float *logits;   /* on the device: [batch, classes] */
    void *memory;
} Network;

Network record_network(kiln_pack *pack, Weights *weights, int batch, int size);
void free_network(Network *network);

#endif
