/* Sorting a call's keywords into tensors, scalars and key fields. */
#include "binding.h"

#include "element.h"

kiln_message *new_call_error(const Call *call) {
    if (call->key)
        return kiln_new_key_error(call->key);
    kiln_message *error = kiln_new_error();
    kiln_say(error, "%s: ", kiln_text(call->pack->pack, call->op->name));
    return error;
}

/* Starts the last error with "NAME=VALUE ". */
static kiln_message *new_value_error(const Call *call, const char *name, PyObject *value) {
    PyErr_Clear();
    PyObject *words = PyObject_Repr(value);
    const char *text = words ? PyUnicode_AsUTF8AndSize(words, NULL) : NULL;
    kiln_message *error = new_call_error(call);
    kiln_say(error, "%s=%.60s ", name, text ? text : "");
    Py_XDECREF(words);
    return error;
}

/* ---- Tensors ---- */

static void say_place(kiln_message *error, const Tensor *tensor) {
    if (tensor->device == ON_HOST)
        kiln_say(error, "%s is on the CPU", tensor->name);
    else
        kiln_say(error, "%s is on GPU %d", tensor->name, tensor->device);
}

static kiln_status check_place(Call *call, const Tensor *tensor) {
    if (tensor->device == call->device)
        return KILN_OK;
    if (tensor->device != ON_HOST || getenv("KILN_EMULATOR")) /* else "no driver" would hide the better message */
        KILN_TRY(start_driver());
    if (call->device == NOWHERE && (tensor->device == ON_HOST) == is_emulated()) {
        call->device = tensor->device;
        return KILN_OK;
    }
    kiln_message *error = new_call_error(call);
    say_place(error, tensor);
    kiln_say(error, ", but ");
    if (call->device != NOWHERE) {
        say_place(error, &call->tensors[0]);
        kiln_say(error, ": a call's tensors must be on one device");
    } else if (is_emulated()) {
        kiln_say(error, "this process uses the emulator, which takes NumPy arrays and CPU tensors");
    } else {
        kiln_say(error, "kernels run on a GPU: move it there, or open the pack with emulate=True");
    }
    return KILN_ERROR_ARGUMENT;
}

static kiln_status take_tensor(Call *call, const char *name, PyObject *value, unsigned use, const Tensor **taken) {
    Tensor *tensor = &call->tensors[call->tensor_count++];
    tensor->name = name;
    *taken = tensor;
    KILN_TRY(read_tensor(call, value, use, tensor));
    return check_place(call, tensor);
}

/* ---- Numbers ---- */

/* Taking the value of a tensor would wait for its GPU. A NumPy scalar may have __dlpack__ too, but has no length. */
static bool is_tensor(PyObject *value) {
    return !PyLong_Check(value) && PyObject_HasAttrString(value, "__len__") &&
           PyObject_HasAttrString(value, "__dlpack__");
}

static bool read_integer(const char *name, PyObject *value, kiln_arg *arg) {
    PyObject *integer = PyIndex_Check(value) ? PyNumber_Index(value) : NULL;
    int overflow = 0;
    if (integer)
        *arg = kiln_integer(name, PyLong_AsLongLongAndOverflow(integer, &overflow));
    if (overflow)
        *arg = kiln_unsigned(name, PyLong_AsUnsignedLongLong(integer));
    bool fits = integer && !PyErr_Occurred();
    PyErr_Clear();
    Py_XDECREF(integer);
    return fits;
}

static kiln_status take_scalar(const Call *call, const char *name, PyObject *value, kiln_arg *arg) {
    bool is_float = PyFloat_Check(value);
    if (!is_float && is_tensor(value))
        return REFUSE(call, "%s is a scalar: pass a number, not a tensor", name);
    if (!is_float && read_integer(name, value, arg))
        return KILN_OK;
    *arg = kiln_scalar(name, PyFloat_AsDouble(value));
    if (!PyErr_Occurred() && (is_float || !PyLong_Check(value))) /* rounding could bring a huge integer into range */
        return KILN_OK;
    kiln_say(new_value_error(call, name, value), "is not a real number that fits 64 bits");
    return KILN_ERROR_ARGUMENT;
}

/* ---- Key fields ---- */

static const pack_choice *find_choice(const kiln_pack *pack, const pack_field *field, const char *word, size_t length) {
    const pack_choice *choice = KILN_RECORDS(pack, field, choices);
    for (uint32_t i = 0; i < field->choices.count; i++, choice++)
        if (kiln_spells(word, length, kiln_text(pack, choice->name)))
            return choice;
    return NULL;
}

static bool read_choice(const kiln_pack *pack, const pack_field *field, PyObject *value, int64_t *result) {
    Py_ssize_t length;
    const char *word = PyUnicode_AsUTF8AndSize(value, &length);
    if (!word)
        return false;
    const pack_choice *choice = find_choice(pack, field, word, (size_t)length);
    const char *type = choice ? NULL : kiln_type_name(kiln_parse_type(word, (size_t)length));
    if (type)
        choice = find_choice(pack, field, type, strlen(type));
    if (choice)
        *result = choice->value;
    return choice != NULL;
}

static bool read_dimension(PyObject *value, int64_t *result) {
    kiln_arg number;
    if (is_tensor(value) || !read_integer(NULL, value, &number))
        return false;
    *result = number.value.integer;
    return *result >= 0;
}

static kiln_status take_field(Call *call, uint32_t index, PyObject *value) {
    const kiln_pack *pack = call->pack->pack;
    const pack_field *field = &KILN_RECORDS(pack, call->op, fields)[index];
    const char *name = kiln_text(pack, field->name);
    if (call->key)
        return REFUSE(call, "%s is a field of the key, which a plan has fixed", name);
    if (call->given_fields >> index & 1)
        return REFUSE(call, "%s is given twice", name);
    call->given_fields |= 1U << index;
    int64_t *result = &call->fields[index];
    if (field->choices.count ? read_choice(pack, field, value, result) : read_dimension(value, result))
        return KILN_OK;
    kiln_message *error = new_value_error(call, name, value);
    kiln_say(error, field->choices.count ? "is not one of the choices: " : "is not a whole number from 0 to 2^63 - 1");
    KILN_SAY_NAMES(error, pack, field, choices);
    return KILN_ERROR_KEY;
}

/* ---- Keywords ---- */

/* Under any key. */
static bool has_row_stride(const Call *call, uint32_t argument) {
    const pack_property *property = KILN_RECORDS(call->pack->pack, call->op, properties);
    for (uint32_t i = 0; i < call->op->properties.count; i++, property++)
        if (property->kind == PACK_ROW_STRIDE && property->argument == argument)
            return true;
    return false;
}

static kiln_status take_argument(Call *call, uint32_t index, PyObject *value) {
    const pack_argument *argument = &KILN_RECORDS(call->pack->pack, call->op, arguments)[index];
    const char *name = kiln_text(call->pack->pack, argument->name);
    kiln_arg *arg = &call->args[call->arg_count++];
    if (argument->role == PACK_SCALAR)
        return take_scalar(call, name, value, arg);
    unsigned use = (argument->role == PACK_IN ? 0 : IS_WRITTEN) | (has_row_stride(call, index) ? MAY_HAVE_GAPS : 0);
    KILN_TRY(take_tensor(call, name, value, use, &call->tensor_of[index]));
    *arg = kiln_buffer(name, call->tensor_of[index]->address);
    return KILN_OK;
}

static uint32_t find_argument(const kiln_pack *pack, const pack_op *op, const char *name, size_t length) {
    for (uint32_t i = 0; i < op->arguments.count; i++) {
        const char *candidate = kiln_text(pack, KILN_RECORDS(pack, op, arguments)[i].name);
        if (*candidate == *name && strcmp(candidate, name) == 0 && strlen(name) == length)
            return i;
    }
    return PACK_NONE;
}

static kiln_status refuse_keyword(const Call *call, const char *name) {
    kiln_message *error = new_call_error(call);
    kiln_say(error, "there is no argument '%.64s'; the arguments are: ", name);
    KILN_SAY_NAMES(error, call->pack->pack, call->op, arguments);
    if (!call->key) {
        kiln_say(error, "; the key's fields are: ");
        KILN_SAY_NAMES(error, call->pack->pack, call->op, fields);
    }
    return KILN_ERROR_ARGUMENT;
}

static kiln_status take_keyword(Call *call, PyObject *keyword, PyObject *value) {
    Py_ssize_t length;
    const char *name = PyUnicode_AsUTF8AndSize(keyword, &length);
    if (!name)
        return PYTHON_RAISED;
    uint32_t index = find_argument(call->pack->pack, call->op, name, (size_t)length);
    if (index != PACK_NONE)
        return value == Py_None ? KILN_OK : take_argument(call, index, value);
    index = kiln_find_field(call->pack->pack, call->op, name, (size_t)length);
    if (index != PACK_NONE)
        return value == Py_None ? KILN_OK : take_field(call, index, value);
    if (PyUnicode_CompareWithASCIIString(keyword, "workspace") == 0)
        return value == Py_None ? KILN_OK : take_tensor(call, "workspace", value, IS_WRITTEN, &call->workspace);
    return refuse_keyword(call, name);
}

kiln_status begin_call(Call *call, Pack *pack, const pack_op *op, const kiln_key *key, PyObject *keywords) {
    memset(call, 0, offsetof(Call, fields));
    call->pack = (Pack *)Py_NewRef(&pack->base);
    call->op = op;
    call->key = key;
    call->device = NOWHERE;
    pack->calls++;
    PyObject *keyword, *value;
    for (Py_ssize_t position = 0; keywords && PyDict_Next(keywords, &position, &keyword, &value);)
        KILN_TRY(take_keyword(call, keyword, value));
    return KILN_OK;
}

void end_call(Call *call) {
    for (int i = 0; i < call->tensor_count; i++)
        release_tensor(&call->tensors[i]);
    call->pack->calls--;
    Py_DECREF(&call->pack->base);
}
