/* kiln._native: the part of the Python package that a repeated call runs. ../kiln/_native.pyi is its interface.
 *
 * A function that returns a kiln_status has, on failure, set either libkiln's last error or a Python exception. The GIL
 * guards all state. */
#ifndef KILN_BINDING_H
#define KILN_BINDING_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include "dlpack.h"
#include "plan.h"

enum { MOST_AXES = 16, MOST_DEVICES = 64, ON_HOST = -1, NOWHERE = -2 };

#define PYTHON_RAISED KILN_ERROR_USAGE

/* Python's tables hold functions as object pointers, which ISO C does not promise and POSIX does. */
#define SLOT(id, function)                                                                                             \
    { id, __extension__(void *)(function) }

/* ---- module.c ---- */

extern PyTypeObject *pack_type, *plan_type, *call_type;

/* Raises the last error, unless an exception is already set. Returns null. */
PyObject *raise_error(kiln_status status);

/* Moves the first line of the pending exception to the end of the message. */
kiln_status adopt_exception(kiln_message *error);

/* Appends an item that may be null, and gives up the reference to it. On failure the list becomes null. */
void append(PyObject **list, PyObject *item);

PyObject *tuple_of(const int64_t *values, int count);
void free_object(PyObject *object);

/* ---- pack_type.c ---- */

typedef struct {
    PyObject base;
    kiln_pack *pack;
    uint64_t devices; /* bit i: it may have kernels loaded on GPU i */
    int calls;        /* those under way */
    bool is_closed, was_captured;
} Pack;

extern PyType_Spec pack_spec;
kiln_status check_open(const Pack *pack);

/* ---- ops.c ---- */

PyObject *describe_ops(const kiln_pack *pack);
PyObject *evaluate_partly(const kiln_pack *pack, const pack_op *op, PyObject *known);

/* ---- tensor.c ---- */

/* The members of _frameworks.Framework. */
enum { FRAMEWORK_EXCHANGE, FRAMEWORK_EXPORT, FRAMEWORK_STREAM, FRAMEWORK_ALLOCATE, FRAMEWORK_KNOWS_GRAPHS };

/* A tensor that is dense, or whose rows are dense and evenly spaced. */
typedef struct {
    const char *name;
    PyObject *owner, *framework;
    const dl_exchange *exchange; /* or null */
    void *address;
    int64_t bytes;                  /* from the first element to the end of the last */
    int64_t row_length, row_stride; /* in elements; both 0 if it is dense */
    kiln_type type;
    int device; /* a GPU's number, or ON_HOST */
    int rank;
    int64_t shape[MOST_AXES];
} Tensor;

typedef struct Call Call;

/* How the op uses a tensor. */
enum { IS_WRITTEN = 1, MAY_HAVE_GAPS = 2 };

/* Needs the tensor's name. Whatever the result, release_tensor must follow. */
kiln_status read_tensor(const Call *call, PyObject *object, unsigned use, Tensor *tensor);
void release_tensor(Tensor *tensor);
kiln_status find_current_stream(const Tensor *tensor, void **stream);

/* ---- keywords.c ---- */

/* What the keywords of one call said. */
struct Call {
    Pack *pack;
    const pack_op *op;
    const kiln_key *key; /* a plan's; null if the keywords may give fields */
    int device;          /* of all the tensors, or NOWHERE */
    uint32_t given_fields;
    int arg_count, tensor_count;
    const Tensor *workspace; /* or null */
    const Tensor *tensor_of[PACK_MAX_ARGUMENTS];
    int64_t fields[PACK_MAX_FIELDS];
    kiln_arg args[PACK_MAX_ARGUMENTS];
    Tensor tensors[PACK_MAX_ARGUMENTS + 1];
};

/* Whatever the result, end_call must follow. The keywords may be null. */
kiln_status begin_call(Call *call, Pack *pack, const pack_op *op, const kiln_key *key, PyObject *keywords);
void end_call(Call *call);

/* Starts the last error with the key, or else the op's name. */
kiln_message *new_call_error(const Call *call);
#define REFUSE(call, ...) (kiln_say(new_call_error(call), __VA_ARGS__), KILN_ERROR_ARGUMENT)

/* ---- shapes.c ---- */

/* Checks the strides of a view that is not empty, and adds any gaps between its rows to the tensor. */
kiln_status read_strides(const Call *call, const dl_tensor *view, unsigned use, Tensor *tensor);
kiln_status check_against_key(const Call *call, const kiln_key *key);

/* ---- call_type.c and plan_type.c ---- */

typedef struct {
    PyObject base;
    Pack *pack;
    kiln_plan *first;                   /* the one that was looked up when this was made */
    kiln_plan *on_device[MOST_DEVICES]; /* the rest are looked up when tensors come from their device */
} Plan;

extern PyType_Spec call_spec, plan_spec;
kiln_status launch(Plan *plan, const Call *call);

/* ---- devices.c ---- */

kiln_status start_driver(void);
bool is_emulated(void);

/* Makes the device's primary context current until leave_device. NOWHERE is replaced by the current device. */
kiln_status enter_device(int *device, void **previous);
void leave_device(int device, void *previous);

kiln_status ask_if_capturing(void *stream, bool *is_capturing);
kiln_status identify_stream(void *stream, unsigned long long *id);
kiln_status wait_for_device(int device);

/* Device memory, without spoiling a capture that any thread has begun. */
kiln_status allocate_beside_capture(size_t bytes, void **address);

/* ---- gpu_launch.c and emulated_launch.c ---- */

kiln_status launch_on_gpu(const kiln_plan *plan, const Call *call);
kiln_status launch_on_emulator(const kiln_plan *plan, const Call *call);

#endif
