/* Reads the outline of an ONNX file: its graphs, nodes and shapes, without the weights. */
#ifndef KILNC_ONNX_OUTLINE_H
#define KILNC_ONNX_OUTLINE_H

#include <stdbool.h>
#include <stdio.h>

#include "onnx.pb-c.h"

/* The format has no mark, but a file starts with the tag of one of the model's fields. */
bool may_start_onnx(int byte);

/* Reads a file or a pipe to its end. Damage is a failure, which names the byte. */
const Onnx__ModelProto *read_outline(const char *path, FILE *file);

#endif
