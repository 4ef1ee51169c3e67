/* Says how to put into an ONNX file the shapes that the importer missed there. */
#ifndef KILNC_ONNX_ADVICE_H
#define KILNC_ONNX_ADVICE_H

#include "batch.h"
#include "findings.h"

/* Counts of nodes. */
typedef struct {
    size_t without_shapes, with_open_sizes, function_calls;
} Gaps;

void advise_on_shapes(Findings *findings, const char *path, const Onnx__ModelProto *model, ModelInputs inputs,
                      Gaps gaps);

#endif
