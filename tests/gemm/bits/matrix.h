/* Matrices on the host: the data, and the oracles. */
#ifndef KILN_TEST_MATRIX_H
#define KILN_TEST_MATRIX_H

#include <stdbool.h>

#include "kiln.h"

/* Dense. Where more rows are asked of it than it has, they repeat. */
typedef struct {
    kiln_type type;
    int64_t rows, columns;
    char *bytes; /* to be freed */
} Matrix;

Matrix new_matrix(kiln_type type, int64_t rows, int64_t columns);
Matrix random_matrix(kiln_type type, int64_t rows, int64_t columns, uint64_t seed);
Matrix repeated(Matrix matrix, int64_t rows);
Matrix transposed(Matrix matrix);
size_t row_bytes(Matrix matrix);

/* Changes random factors so that the bits of a @ b show how it was added up, even when they are rounded to 16. */
void make_revealing(Matrix a, Matrix b);

/* a @ b, as `sum = fma(a[i], b[i], sum)` for ascending i from +0. */
Matrix strict_product(Matrix a, Matrix b, kiln_type type);

/* Whether a sample of it is within a percent of a @ b, so that launches cannot pass by agreeing on nonsense. */
bool is_product(Matrix product, Matrix a, Matrix b);

#endif
