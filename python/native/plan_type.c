/* _native.Plan: a key, with libkiln's plan for each device that it has run on. */
#include "binding.h"

/* In the current context, which is that device's. */
static kiln_status look_up(Plan *self, const char *key, int device) {
    if (!is_emulated())
        self->pack->devices |= UINT64_C(1) << device;
    return kiln_lookup(self->pack->pack, key, &self->on_device[device]);
}

static kiln_status prepare(Plan *self, const char *key, int device) {
    kiln_key parsed;
    void *previous;
    KILN_TRY(check_open(self->pack));
    KILN_TRY(kiln_parse_key(self->pack->pack, key, &parsed)); /* a bad key is reported even where there is no GPU */
    KILN_TRY(enter_device(&device, &previous));
    kiln_status status = look_up(self, key, device);
    leave_device(device, previous);
    self->first = self->on_device[device];
    return status;
}

static PyObject *plan_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    PyObject *pack;
    const char *key;
    int device = NOWHERE;
    if (!PyArg_ParseTuple(arguments, "O!s|i", pack_type, &pack, &key, &device))
        return NULL;
    Plan *self = (Plan *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->pack = (Pack *)Py_NewRef(pack);
    kiln_status status = prepare(self, key, device);
    if (status == KILN_OK)
        return &self->base;
    Py_DECREF(&self->base);
    return raise_error(status);
}

static void plan_free(PyObject *object) {
    Plan *self = (Plan *)object;
    for (int i = 0; i < MOST_DEVICES; i++)
        kiln_plan_free(self->on_device[i]);
    Py_DECREF(&self->pack->base);
    free_object(object);
}

static kiln_status launch_in_context(Plan *self, const Call *call, int device) {
    if (!self->on_device[device]) {
        kiln_plan_info info;
        KILN_TRY(kiln_describe_plan(self->first, &info));
        KILN_TRY(look_up(self, info.key, device));
    }
    return (is_emulated() ? launch_on_emulator : launch_on_gpu)(self->on_device[device], call);
}

kiln_status launch(Plan *plan, const Call *call) {
    int device = call->device;
    void *previous;
    KILN_TRY(check_against_key(call, &plan->first->key));
    KILN_TRY(enter_device(&device, &previous));
    kiln_status status = launch_in_context(plan, call, device);
    leave_device(device, previous);
    return status;
}

static kiln_status read_and_launch(Plan *self, PyObject *arguments, PyObject *keywords) {
    const kiln_key *key = &self->first->key;
    KILN_TRY(check_open(self->pack));
    if (PyTuple_Size(arguments))
        return KILN_FAIL_KEY(KILN_ERROR_ARGUMENT, key, "arguments are passed by name");
    Call call;
    kiln_status status = begin_call(&call, self->pack, key->op, key, keywords);
    if (status == KILN_OK)
        status = launch(self, &call);
    if (status)
        raise_error(status); /* now, since releasing a tensor may run code that fails in its turn */
    end_call(&call);
    return status;
}

static PyObject *plan_call(PyObject *object, PyObject *arguments, PyObject *keywords) {
    kiln_status status = read_and_launch((Plan *)object, arguments, keywords);
    return status ? raise_error(status) : Py_NewRef(Py_None);
}

static PyObject *describe_arguments(const kiln_plan *plan, int count) {
    PyObject *arguments = PyList_New(0);
    for (int i = 0; arguments && i < count; i++) {
        kiln_argument_info info;
        kiln_describe_plan_argument(plan, i, &info);
        append(&arguments, Py_BuildValue("siNsNnL", info.name, info.role, PyBool_FromLong(info.is_optional),
                                         kiln_type_name(info.type), tuple_of(info.extents, info.rank), info.bytes,
                                         (long long)info.row_stride));
    }
    return arguments;
}

static PyObject *plan_describe(PyObject *object, PyObject *nothing) {
    (void)nothing;
    Plan *self = (Plan *)object;
    kiln_plan_info info;
    kiln_status status = check_open(self->pack);
    if (status == KILN_OK)
        status = kiln_describe_plan(self->first, &info);
    if (status)
        return raise_error(status);
    self->pack->calls++; /* making objects may run the collector, and so let another thread close the pack */
    PyObject *description = Py_BuildValue("ssNnLN", info.key, info.variant, PyBool_FromLong(info.is_general),
                                          kiln_workspace_bytes(self->first), (long long)info.flops,
                                          describe_arguments(self->first, info.argument_count));
    self->pack->calls--;
    return description;
}

static PyMethodDef methods[] = {{"_describe", plan_describe, METH_NOARGS, NULL}, {0}};

static PyType_Slot slots[] = {
    SLOT(Py_tp_new, plan_new),
    SLOT(Py_tp_dealloc, plan_free),
    SLOT(Py_tp_call, plan_call),
    {Py_tp_methods, methods},
    {0},
};

PyType_Spec plan_spec = {"kiln._native.Plan", sizeof(Plan), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
