/* A key that lacks m, the strides and perhaps the layout: its data, and the calls that must agree on them. */
#ifndef KILN_TEST_PROBLEM_H
#define KILN_TEST_PROBLEM_H

#include "call.h"

typedef enum { FORWARD, DX, DW } Pass;
typedef enum { KN, NK, LAYOUT_COUNT } Layout;
typedef enum { DENSE, SHIFTED_INPUTS, SHIFTED_OUTPUTS, PADDED, ODD_STRIDES, PLACEMENT_COUNT } Placement;

typedef struct {
    const char *key;
    kiln_pack *pack;
    Pass pass;
    bool follows_loop; /* the expected bits are the CPU's, and not a first launch's */
    bool names_layout, has_layout[LAYOUT_COUNT];
    kiln_type out_dtype, param_dtype;
    int64_t k, n;
    Matrix x, dy, weights[LAYOUT_COUNT]; /* those that the pass takes. The rows of x and dy repeat. */
    Matrix expected;                     /* the rows of y or dx that those give */
} Problem;

/* The pack has compare_bits, and answers each call. */
Problem new_problem(kiln_pack *pack, const char *text);
void free_problem(Problem *problem);

Call new_call(const Problem *problem, int64_t m, Layout layout, Placement placement);

#endif
