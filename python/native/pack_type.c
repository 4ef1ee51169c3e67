/* _native.Pack. Its kernels are unloaded only when nothing can still be running them. */
#include "binding.h"

kiln_status check_open(const Pack *pack) {
    return pack->is_closed ? KILN_FAIL(KILN_ERROR_USAGE, "the pack has been closed") : KILN_OK;
}

static PyObject *pack_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    Pack *self = (Pack *)PyType_GenericAlloc(type, 0);
    kiln_status status = self ? kiln_open(path, &self->pack) : PYTHON_RAISED;
    if (status == KILN_OK)
        return &self->base;
    Py_XDECREF((PyObject *)self);
    return raise_error(status);
}

/* The collector may run at any moment, in a capture too, so it can neither wait for a GPU nor unload from one. */
static void pack_free(PyObject *object) {
    Pack *self = (Pack *)object;
    if (!self->devices)
        kiln_close(self->pack);
    free_object(object);
}

static kiln_status wait_for_devices(uint64_t devices) {
    for (; devices; devices &= devices - 1)
        KILN_TRY(wait_for_device(__builtin_ctzll(devices)));
    return KILN_OK;
}

static PyObject *pack_close(PyObject *object, PyObject *nothing) {
    (void)nothing;
    Pack *self = (Pack *)object;
    bool may_unload = !self->is_closed && !self->calls && !self->was_captured;
    self->is_closed = true;
    if (!may_unload)
        Py_RETURN_NONE;
    kiln_status status = wait_for_devices(self->devices);
    if (status)
        return raise_error(status);
    kiln_close(self->pack);
    self->pack = NULL;
    Py_RETURN_NONE;
}

static PyObject *pack_ops(PyObject *object, PyObject *nothing) {
    (void)nothing;
    Pack *self = (Pack *)object;
    kiln_status status = check_open(self);
    return status ? raise_error(status) : describe_ops(self->pack);
}

static PyObject *pack_evaluate(PyObject *object, PyObject *arguments) {
    Pack *self = (Pack *)object;
    const char *name;
    PyObject *known;
    int op;
    if (!PyArg_ParseTuple(arguments, "sO!", &name, &PyDict_Type, &known))
        return NULL;
    kiln_status status = check_open(self);
    if (status == KILN_OK)
        status = kiln_find_op(self->pack, name, &op);
    if (status)
        return raise_error(status);
    self->calls++; /* making objects may run the collector, and so let another thread close the pack */
    PyObject *result = evaluate_partly(self->pack, &self->pack->tables.ops[op], known);
    self->calls--;
    return result;
}

static PyMethodDef methods[] = {
    {"close", pack_close, METH_NOARGS, NULL},
    {"ops", pack_ops, METH_NOARGS, NULL},
    {"evaluate", pack_evaluate, METH_VARARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {SLOT(Py_tp_new, pack_new), SLOT(Py_tp_dealloc, pack_free), {Py_tp_methods, methods}, {0}};

PyType_Spec pack_spec = {"kiln._native.Pack", sizeof(Pack), 0, Py_TPFLAGS_DEFAULT, slots};
