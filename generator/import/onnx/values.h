/* What a model says of the tensors that pass between its nodes: their types, their shapes, and where the batch is. */
#ifndef KILNC_ONNX_VALUES_H
#define KILNC_ONNX_VALUES_H

#include "arena.h"
#include "hash_table.h"
#include "onnx.pb-c.h"

enum {
    OPEN = -1,              /* a size that is known only at run time */
    LARGEST_SIZE = 1 << 30, /* so that sums of products of two cannot overflow */
};

/* Open if either is. What is too large stays too large, without overflowing. */
int64_t multiply_sizes(int64_t a, int64_t b);

typedef struct {
    int64_t size;
    const char *symbol; /* or null */
} Dimension;

typedef struct {
    int32_t type; /* one of TensorProto.DataType; 0 if it is not known */
    bool has_shape;
    LIST(Dimension) shape;
    const Onnx__TensorProto *constant; /* that from which it comes, if it is a weight */
} Value;

int64_t size_at(const Value *value, size_t axis); /* open beyond what is known */
int64_t size_of_axes(const Value *value, size_t first, size_t end);

/* The values of a graph. A subgraph sees those around it too. */
typedef struct Scope {
    const struct Scope *outer;
    HashTable *values;
} Scope;

Scope open_scope(const Onnx__GraphProto *graph, const Scope *outer);
const Value *find_value(const Scope *scope, const char *name); /* never null: nothing may be known of it */

/* Gives a node's output what follows from its input, if it only holds a weight or hands one on. */
void follow_weight(const Scope *scope, const Onnx__NodeProto *node);

bool is_standard(const Onnx__NodeProto *node); /* of ONNX's own domain */
const Onnx__AttributeProto *find_attribute(const Onnx__NodeProto *node, const char *name);

#endif
