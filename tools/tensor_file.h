/* A tensor in a file: .npy, or raw little-endian elements in row-major order. A failure ends the program. */
#ifndef KILN_TOOL_TENSOR_FILE_H
#define KILN_TOOL_TENSOR_FILE_H

#include "files.h"
#include "signature.h"

/* Fails unless the name ends in .npy or .bin. */
void check_tensor_path(const char *path);

/* Any shape serves that has the tensor's count of elements. The caller frees `data`. */
Bytes read_tensor(const char *path, const Argument *tensor);
void write_tensor(const char *path, const Argument *tensor, Bytes elements);

#endif
