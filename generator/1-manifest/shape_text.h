/* A shape in one line, as `kiln list` and tuning files write it: "column_sum dtype=f16 m=8..64/8 n=any".
 *
 * shape = op {field "=" bound}
 * bound = choice | size | ("any" | size ".." [size]) ["/" size] */
#ifndef KILNC_SHAPE_TEXT_H
#define KILNC_SHAPE_TEXT_H

#include "model.h"

typedef struct {
    const char *field, *value;
    bool is_choice;
    pack_bound sizes; /* unless it is a choice */
} FieldText;

typedef struct {
    const char *text, *op;
    LIST(FieldText) fields;
} ShapeText;

/* Fails on what is no shape of any op. */
ShapeText read_shape_text(const char *text, Place place);

/* Fills in a bound for each of the op's fields; their `typical` means nothing. Returns null, or why the op has no such
 * shape. */
const char *bind_shape_text(ShapeText shape, const Op *op, pack_bound *bounds);

#endif
