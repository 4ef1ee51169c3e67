/* One call of an op, with its tensors on the device, and the bits that its outputs must have. */
#ifndef KILN_TEST_CALL_H
#define KILN_TEST_CALL_H

#include "matrix.h"

/* Where a tensor's rows lie, in elements: how far apart, and how far past an aligned address. */
typedef struct {
    int64_t stride, shift;
} Place;

typedef struct {
    Matrix shape; /* with no bytes */
    Place place;
    char *address;
    void *expected;
    int64_t period, first; /* row i must be row (first + i) % period of `expected` */
} Output;

enum { MOST_TENSORS = 4, MOST_OUTPUTS = 2 };

typedef struct {
    char key[KILN_MAX_KEY_BYTES];
    const char *placement; /* for messages */
    kiln_pack *judge;      /* has compare_bits */
    void *stream;
    int tensor_count, output_count;
    kiln_arg args[MOST_TENSORS];
    void *allocations[MOST_TENSORS];
    Output outputs[MOST_OUTPUTS];
} Call;

/* `rows` rows of the matrix, from `first` on, with NaN between them. */
void add_input(Call *call, const char *name, Matrix matrix, int64_t first, int64_t rows, Place place);
void add_output(Call *call, const char *name, Matrix shape, Place place);

/* Launches once, and gives the outputs. */
void fetch_outputs(const Call *call, const kiln_plan *plan, Matrix *outputs);

/* Sets what an output must hold from now on: the rows of this matrix, from `first` on. */
void expect(Call *call, int output, Matrix expected, int64_t first);

void free_call(Call *call);

/* Any number of launches of one plan on the call's stream, each followed by a comparison. */
typedef struct {
    const Call *call;
    const kiln_plan *plan;
    int64_t launches;
    void *workspace, *tallies[MOST_OUTPUTS];
    kiln_plan *comparisons[MOST_OUTPUTS];
} Series;

Series begin_series(const Call *call, const kiln_plan *plan);
void queue_launch(Series *series);

/* Waits for them. It returns null if all had the expected bits, or else what was wrong, until the next call. */
const char *end_series(Series *series);

#endif
