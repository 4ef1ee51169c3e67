/* Reading a framework's tensor through DLPack. */
#include "binding.h"

/* ---- Frameworks ---- */

typedef struct {
    PyObject *type, *framework;
    const dl_exchange *exchange;
} KnownType;

enum { KNOWN_TYPES = 16 };
static KnownType known_types[KNOWN_TYPES];

static const dl_exchange *exchange_of(PyObject *framework) {
    static const char name[] = "dlpack_exchange_api";
    PyObject *capsule = PyTuple_GetItem(framework, FRAMEWORK_EXCHANGE);
    const dl_exchange *exchange = PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
    while (exchange && exchange->major != DL_MAJOR_VERSION)
        exchange = exchange->older;
    return exchange;
}

static void remember_type(KnownType known) {
    static unsigned count;
    KnownType *place = &known_types[count++ % KNOWN_TYPES], forgotten = *place;
    *place = known;
    Py_XDECREF(forgotten.type);
    Py_XDECREF(forgotten.framework);
}

static bool find_framework(PyObject *type, Tensor *tensor) {
    for (const KnownType *known = known_types; known < known_types + KNOWN_TYPES; known++) {
        if (known->type != type)
            continue;
        tensor->framework = Py_NewRef(known->framework);
        tensor->exchange = known->exchange;
        return true;
    }
    PyObject *module = PyImport_ImportModule("kiln._frameworks");
    tensor->framework = module ? PyObject_CallMethod(module, "framework_of", "(O)", type) : NULL;
    Py_XDECREF(module);
    if (!tensor->framework)
        return false;
    tensor->exchange = exchange_of(tensor->framework);
    remember_type((KnownType){Py_NewRef(type), Py_NewRef(tensor->framework), tensor->exchange});
    return true;
}

kiln_status find_current_stream(const Tensor *tensor, void **stream) {
    if (tensor->exchange)
        return tensor->exchange->current_stream(DL_CUDA, tensor->device, stream) ? PYTHON_RAISED : KILN_OK;
    PyObject *handle = PyObject_CallFunction(PyTuple_GetItem(tensor->framework, FRAMEWORK_STREAM), "i", tensor->device);
    if (!handle)
        return PYTHON_RAISED;
    *stream = PyLong_AsVoidPtr(handle);
    Py_DECREF(handle);
    return PyErr_Occurred() ? PYTHON_RAISED : KILN_OK;
}

/* ---- Tensors ---- */

/* The capsule is never marked as used, so its own destructor releases the tensor. */
static bool open_capsule(PyObject *capsule, dl_tensor *view, uint64_t *flags) {
    if (PyCapsule_IsValid(capsule, "dltensor")) {
        *view = *(const dl_tensor *)PyCapsule_GetPointer(capsule, "dltensor");
        return true;
    }
    const dl_versioned_tensor *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (!versioned || versioned->major != DL_MAJOR_VERSION) {
        PyErr_SetString(PyExc_BufferError, "its __dlpack__ gave no tensor of DLPack 0 or 1");
        return false;
    }
    *view = versioned->tensor;
    *flags = versioned->flags;
    return true;
}

static bool view_tensor(PyObject *object, Tensor *tensor, dl_tensor *view, uint64_t *flags) {
    if (!find_framework((PyObject *)Py_TYPE(object), tensor))
        return false;
    if (tensor->exchange && tensor->exchange->describe) {
        tensor->owner = Py_NewRef(object);
        return tensor->exchange->describe(object, view) == 0;
    }
    tensor->owner = PyObject_CallFunctionObjArgs(PyTuple_GetItem(tensor->framework, FRAMEWORK_EXPORT), object, NULL);
    return tensor->owner && open_capsule(tensor->owner, view, flags);
}

/* 0 if Kiln has no such type. */
static kiln_type type_of(const dl_tensor *view) {
    static const kiln_type types[][9] = {
        [DL_INT] = {[1] = KILN_I8, [2] = KILN_I16, [4] = KILN_I32, [8] = KILN_I64},
        [DL_UINT] = {[1] = KILN_U8, [2] = KILN_U16, [4] = KILN_U32, [8] = KILN_U64},
        [DL_FLOAT] = {[2] = KILN_F16, [4] = KILN_F32, [8] = KILN_F64},
        [DL_BFLOAT] = {[2] = KILN_BF16},
    };
    bool is_listed = view->code <= DL_BFLOAT && view->bits % 8 == 0 && view->bits <= 64 && view->lanes == 1;
    return is_listed ? types[view->code][view->bits / 8] : 0;
}

static int device_of(const dl_tensor *view) {
    if (view->device_type == DL_CPU || view->device_type == DL_CUDA_HOST)
        return ON_HOST;
    bool is_cuda = view->device_type == DL_CUDA || view->device_type == DL_CUDA_MANAGED;
    return is_cuda && view->device >= 0 && view->device < MOST_DEVICES ? view->device : NOWHERE;
}

static kiln_status copy_view(const Call *call, const dl_tensor *view, unsigned use, Tensor *tensor) {
    tensor->type = type_of(view);
    tensor->device = device_of(view);
    tensor->rank = view->rank;
    if (!tensor->type)
        return REFUSE(call,
                      "%s has %d-bit elements of DLPack's kind %d, but Kiln's are f16, bf16, f32, f64 or integers",
                      tensor->name, view->bits, view->code);
    if (tensor->device == NOWHERE)
        return REFUSE(call, "%s is on device %d of DLPack's kind %d, which is not CUDA's", tensor->name, view->device,
                      view->device_type);
    if (view->rank < 0 || view->rank > MOST_AXES)
        return REFUSE(call, "%s has %d axes, and the limit is %d", tensor->name, view->rank, MOST_AXES);
    uint64_t bytes = view->bits / 8;
    for (int i = 0; i < view->rank; i++)
        bytes *= (uint64_t)(tensor->shape[i] = view->shape[i]);
    tensor->bytes = (int64_t)bytes;
    tensor->row_length = tensor->row_stride = 0;
    if (!view->data && bytes) /* libkiln would take it for an argument that was left out */
        return REFUSE(call, "%s has no memory of its own", tensor->name);
    tensor->address = view->data ? (char *)view->data + view->byte_offset : NULL;
    return bytes ? read_strides(call, view, use, tensor) : KILN_OK;
}

kiln_status read_tensor(const Call *call, PyObject *object, unsigned use, Tensor *tensor) {
    dl_tensor view;
    uint64_t flags = 0;
    tensor->owner = tensor->framework = NULL;
    if (!view_tensor(object, tensor, &view, &flags)) {
        kiln_message *error = new_call_error(call);
        kiln_say(error, "%s cannot be read as a tensor: ", tensor->name);
        return adopt_exception(error);
    }
    if (use & IS_WRITTEN && flags & (DL_READ_ONLY | DL_IS_COPY))
        return REFUSE(call, "%s is read-only, but the op writes it", tensor->name);
    return copy_view(call, &view, use, tensor);
}

void release_tensor(Tensor *tensor) {
    Py_XDECREF(tensor->owner);
    Py_XDECREF(tensor->framework);
}
