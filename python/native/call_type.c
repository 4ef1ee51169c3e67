/* _native.Call: the keywords of a call, read once: while Python finds the plan for them, or for good. */
#include "binding.h"

typedef struct {
    PyObject base;
    Call call;
} CallObject;

static Call *call_in(PyObject *object) { return &((CallObject *)object)->call; }

static PyObject *call_new(PyTypeObject *type, PyObject *arguments, PyObject *unused) {
    (void)unused;
    Pack *pack;
    const char *name;
    PyObject *keywords;
    int op;
    if (!PyArg_ParseTuple(arguments, "O!sO!", pack_type, &pack, &name, &PyDict_Type, &keywords))
        return NULL;
    kiln_status status = check_open(pack);
    if (status == KILN_OK)
        status = kiln_find_op(pack->pack, name, &op);
    if (status)
        return raise_error(status);
    CallObject *self = PyObject_New(CallObject, type);
    if (!self)
        return NULL;
    status = begin_call(&self->call, pack, &pack->pack->tables.ops[op], NULL, keywords);
    if (status == KILN_OK)
        return &self->base;
    raise_error(status);
    Py_DECREF(&self->base);
    return NULL;
}

static void call_free(PyObject *object) {
    end_call(call_in(object));
    free_object(object);
}

static PyObject *call_signature(PyObject *object, PyObject *nothing) {
    (void)nothing;
    const Call *call = call_in(object);
    int64_t words[3 + PACK_MAX_FIELDS + PACK_MAX_ARGUMENTS * (2 + MOST_AXES)], *end = words;
    *end++ = call->op - call->pack->pack->tables.ops;
    *end++ = call->device;
    *end++ = call->given_fields;
    for (uint32_t left = call->given_fields; left; left &= left - 1)
        *end++ = call->fields[__builtin_ctz(left)];
    for (uint32_t i = 0; i < call->op->arguments.count; i++) {
        const Tensor *tensor = call->tensor_of[i];
        *end++ = tensor ? (tensor->row_stride != 0) << 16 | tensor->rank << 8 | (int)tensor->type : 0;
        if (tensor && tensor->row_stride)
            *end++ = tensor->row_stride;
        for (int axis = 0; tensor && axis < tensor->rank; axis++)
            *end++ = tensor->shape[axis];
    }
    return PyBytes_FromStringAndSize((const char *)words, (char *)end - (char *)words);
}

static PyObject *call_describe(PyObject *object, PyObject *nothing) {
    (void)nothing;
    const Call *call = call_in(object);
    const kiln_pack *pack = call->pack->pack;
    PyObject *fields = PyList_New(0), *tensors = PyList_New(0);
    for (uint32_t i = 0; fields && i < call->op->fields.count; i++)
        if (call->given_fields >> i & 1)
            append(&fields, Py_BuildValue("sL", kiln_text(pack, KILN_RECORDS(pack, call->op, fields)[i].name),
                                          (long long)call->fields[i]));
    for (uint32_t i = 0; tensors && i < call->op->arguments.count; i++) {
        const Tensor *tensor = call->tensor_of[i];
        if (tensor)
            append(&tensors, Py_BuildValue("ssNL", tensor->name, kiln_type_name(tensor->type),
                                           tuple_of(tensor->shape, tensor->rank), (long long)tensor->row_stride));
    }
    return Py_BuildValue("sNNi", kiln_text(pack, call->op->name), fields, tensors, call->device);
}

static PyObject *call_check(PyObject *object, PyObject *text) {
    const Call *call = call_in(object);
    const char *words = PyUnicode_AsUTF8AndSize(text, NULL);
    kiln_key key;
    kiln_status status = words ? kiln_parse_key(call->pack->pack, words, &key) : PYTHON_RAISED;
    if (status == KILN_OK)
        status = check_against_key(call, &key);
    return status ? raise_error(status) : Py_NewRef(Py_None);
}

static PyObject *call_launch(PyObject *object, PyObject *plan) {
    const Call *call = call_in(object);
    if (!PyObject_TypeCheck(plan, plan_type) || ((Plan *)plan)->pack != call->pack)
        return PyErr_Format(PyExc_TypeError, "%R is not a plan of this pack", plan);
    kiln_status status = check_open(call->pack);
    if (status == KILN_OK)
        status = launch((Plan *)plan, call);
    return status ? raise_error(status) : Py_NewRef(Py_None);
}

static PyMethodDef methods[] = {
    {"signature", call_signature, METH_NOARGS, NULL},
    {"describe", call_describe, METH_NOARGS, NULL},
    {"check", call_check, METH_O, NULL},
    {"launch", call_launch, METH_O, NULL},
    {0},
};

static PyType_Slot slots[] = {SLOT(Py_tp_new, call_new), SLOT(Py_tp_dealloc, call_free), {Py_tp_methods, methods}, {0}};

PyType_Spec call_spec = {"kiln._native.Call", sizeof(CallObject), 0, Py_TPFLAGS_DEFAULT, slots};
