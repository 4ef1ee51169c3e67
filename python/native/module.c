#include "binding.h"

PyTypeObject *pack_type, *plan_type, *call_type;
static PyObject *error_type, *not_found_type;

PyObject *raise_error(kiln_status status) {
    if (!PyErr_Occurred())
        PyErr_Format(status == KILN_ERROR_NOT_FOUND ? not_found_type : error_type, "%s", kiln_last_error());
    return NULL;
}

kiln_status adopt_exception(kiln_message *error) {
    if (!PyErr_ExceptionMatches(PyExc_Exception))
        return PYTHON_RAISED;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *words = PyObject_Str(value);
    const char *text = words ? PyUnicode_AsUTF8AndSize(words, NULL) : NULL;
    if (text)
        kiln_say(error, "%.*s", (int)strcspn(text, "\n"), text);
    Py_XDECREF(words);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
    return KILN_ERROR_ARGUMENT;
}

void append(PyObject **list, PyObject *item) {
    if (*list && (!item || PyList_Append(*list, item)))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *tuple_of(const int64_t *values, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *value = PyLong_FromLongLong(values[i]);
        if (!value || PyTuple_SetItem(tuple, i, value))
            Py_CLEAR(tuple);
    }
    return tuple;
}

void free_object(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    (__extension__(freefunc) PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

static PyObject *start(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    kiln_status status = start_driver();
    return status ? raise_error(status) : PyBool_FromLong(is_emulated());
}

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

static bool add_error(PyObject *module, const char *name, const char *meaning, PyObject *base, PyObject **type) {
    *type = PyErr_NewExceptionWithDoc(name, meaning, base, NULL);
    return *type && PyModule_AddType(module, (PyTypeObject *)*type) == 0;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyMethodDef functions[] = {{"start", start, METH_NOARGS, NULL}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "kiln._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && add_type(module, &pack_spec, &pack_type) && add_type(module, &plan_spec, &plan_type) &&
        add_type(module, &call_spec, &call_type) &&
        add_error(module, "kiln.Error", "A refusal or a failure. It names the op, the values and the rule.",
                  PyExc_RuntimeError, &error_type) &&
        add_error(module, "kiln.NotFoundError", "The key is valid, but nothing in the pack serves it on this device.",
                  error_type, &not_found_type))
        return module;
    Py_XDECREF(module);
    return NULL;
}
