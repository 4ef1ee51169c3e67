#include "tensor_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "failure.h"
#include "npy.h"

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void check_tensor_path(const char *path) {
    if (!has_extension(path, ".npy") && !has_extension(path, ".bin"))
        fail_usage("'%s': a tensor's file must end in .npy, or in .bin for raw elements", path);
}

/* NumPy has no bf16, which travels as uint16. */
static NpyArray as_npy(const Argument *tensor) {
    NpyArray array = {.kind = *kiln_type_name(tensor->type == KILN_BF16 ? KILN_U16 : tensor->type),
                      .size = (unsigned)kiln_type_bytes(tensor->type),
                      .rank = tensor->rank};
    for (unsigned axis = 0; axis < tensor->rank; axis++)
        array.shape[axis] = (uint64_t)tensor->extents[axis];
    return array;
}

static const char *numpy_name(char kind) { return kind == 'f' ? "float" : kind == 'i' ? "int" : "uint"; }

static Bytes unpack_npy(const char *path, Bytes file, const Argument *tensor) {
    NpyArray array, wanted = as_npy(tensor);
    const char *problem = npy_parse(file, &array);
    if (problem)
        fail("%s: %s", path, problem);
    if (array.kind != wanted.kind || array.size != wanted.size)
        fail("%s holds %s%u, but %s is %s, which needs %s%u", path, numpy_name(array.kind), 8 * array.size,
             tensor->name, describe_type(tensor).text, numpy_name(wanted.kind), 8 * wanted.size);
    if (array.count != tensor->count)
        fail("%s has %" PRIu64 " elements, but %s is %s, which needs %" PRIu64, path, array.count, tensor->name,
             describe_type(tensor).text, tensor->count);
    Bytes elements = {allocate(tensor->bytes, 1), tensor->bytes};
    npy_extract(&array, elements.data);
    return elements;
}

Bytes read_tensor(const char *path, const Argument *tensor) {
    check_tensor_path(path);
    Bytes file = read_whole_file(path);
    if (has_extension(path, ".npy")) {
        Bytes elements = unpack_npy(path, file, tensor);
        free(file.data);
        return elements;
    }
    if (file.count != tensor->bytes)
        fail("%s has %zu bytes, but %s is %s, which needs %" PRIu64, path, file.count, tensor->name,
             describe_type(tensor).text, tensor->bytes);
    return file;
}

void write_tensor(const char *path, const Argument *tensor, Bytes elements) {
    char header[NPY_MAX_HEADER_BYTES];
    NpyArray array = as_npy(tensor);
    replace_file(path, (Bytes){header, has_extension(path, ".npy") ? npy_format_header(&array, header) : 0}, elements);
}
