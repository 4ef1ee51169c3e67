/* How a filter or a pooling window moves over an image: from ONNX's many ways of saying it to Kiln's one, in which the
 * padding is the same on both sides, a convolution may have extra at the end, and the number of steps rounds down. */
#ifndef KILNC_ONNX_WINDOWS_H
#define KILNC_ONNX_WINDOWS_H

#include "node.h"

typedef struct {
    int64_t size, pad, extra_pad; /* each may be open */
    int64_t taps, stride, dilation;
} Axis;

/* An image of one dimension is one row. */
typedef struct {
    Axis down, across;
} Window;

/* Each skips the node if no such window gives its result. */
Window convolution_window(Node *node, const Value *x, const Value *weight);
Window transposed_window(Node *node, const Value *x, const Value *weight); /* the sizes are the output's */
Window max_window(Node *node, const Value *x);
Window average_window(Node *node, const Value *x);

#endif
