/* ONNX does not say which dimension is the batch. This finds it in the model's inputs, and then in each layer's. */
#ifndef KILNC_ONNX_BATCH_H
#define KILNC_ONNX_BATCH_H

#include "values.h"

typedef struct {
    const char *name;
    const Value *value;
} ModelInput;
typedef LIST(ModelInput) ModelInputs;

/* Old models list their weights as inputs too. Those are not among these. */
ModelInputs find_inputs(const Onnx__GraphProto *graph, const Scope *scope);

typedef struct {
    HashTable *symbols; /* its names */
    int64_t exported;   /* its size if the model has it fixed, else 0 */
} Batch;

Batch find_batch(ModelInputs inputs);
bool is_batch(Batch batch, const char *symbol);

/* A layer's samples or rows. */
typedef struct {
    int64_t count;      /* as the model has it */
    int64_t per_sample; /* how many there are for each one of the batch; 0 if they do not follow it */
    bool is_guess;      /* the dimension that is taken for the batch has no name to prove it */
} Rows;

/* The product of the value's first `axes` dimensions. */
Rows count_rows(Batch batch, const Value *value, size_t axes);

#endif
