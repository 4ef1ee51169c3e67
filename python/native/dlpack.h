/* The part of DLPack 1.3's binary interface that the binding reads. */
#ifndef KILN_DLPACK_H
#define KILN_DLPACK_H

#include <stdint.h>

enum { DL_MAJOR_VERSION = 1 };
enum { DL_CPU = 1, DL_CUDA = 2, DL_CUDA_HOST = 3, DL_CUDA_MANAGED = 13 };
enum { DL_INT = 0, DL_UINT = 1, DL_FLOAT = 2, DL_BFLOAT = 4 };
enum { DL_READ_ONLY = 1, DL_IS_COPY = 2 };

/* All that a capsule named "dltensor" begins with. */
typedef struct {
    void *data;
    int32_t device_type, device;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; null for a dense tensor */
    uint64_t byte_offset;
} dl_tensor;

/* A capsule named "dltensor_versioned". */
typedef struct {
    uint32_t major, minor;
    void *owner;
    void (*deleter)(void *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned_tensor;

/* A type's __dlpack_c_exchange_api__, a capsule named "dlpack_exchange_api". The functions return 0, or set a Python
 * exception. */
typedef struct dl_exchange {
    uint32_t major, minor;
    const struct dl_exchange *older;
    void (*allocate)(void), (*export_owned)(void), (*import_owned)(void); /* not used here */
    int (*describe)(void *object, dl_tensor *tensor);                     /* may be null */
    int (*current_stream)(int32_t device_type, int32_t device, void **stream);
} dl_exchange;

#endif
