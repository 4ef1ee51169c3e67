/* What Python is told about a pack's ops, from which it infers keys. */
#include "binding.h"

/* ---- Declarations ---- */

static PyObject *describe_field(const kiln_pack *pack, const pack_field *field) {
    PyObject *choices = PyList_New(0);
    const pack_choice *choice = KILN_RECORDS(pack, field, choices);
    for (uint32_t i = 0; choices && i < field->choices.count; i++, choice++)
        append(&choices, Py_BuildValue("si", kiln_text(pack, choice->name), choice->value));
    return Py_BuildValue("sNN", kiln_text(pack, field->name), choices,
                         PyBool_FromLong(field->default_value != PACK_NONE));
}

static PyObject *describe_op(const kiln_pack *pack, const pack_op *op) {
    PyObject *fields = PyList_New(0), *arguments = PyList_New(0);
    for (uint32_t i = 0; fields && i < op->fields.count; i++)
        append(&fields, describe_field(pack, &KILN_RECORDS(pack, op, fields)[i]));
    for (int i = 0; arguments && i < (int)op->arguments.count; i++) {
        kiln_argument_info info;
        kiln_describe_argument(pack, (int)(op - pack->tables.ops), i, &info);
        append(&arguments, Py_BuildValue("siN", info.name, info.role, PyBool_FromLong(info.is_optional)));
    }
    return Py_BuildValue("sNN", kiln_text(pack, op->name), fields, arguments);
}

PyObject *describe_ops(const kiln_pack *pack) {
    PyObject *ops = PyList_New(0);
    for (uint32_t i = 0; ops && i < pack->tables.ops_count; i++)
        append(&ops, describe_op(pack, &pack->tables.ops[i]));
    return ops;
}

/* ---- An op's program, when only some fields are known ---- */

typedef struct {
    const kiln_pack *pack;
    int64_t values[PACK_MAX_SLOTS];     /* PACK_INVALID if unknown, which spreads just as that should */
    const char *fields[PACK_MAX_SLOTS]; /* the field that the slot is a copy of, or null */
} Evaluation;

static void run_program(Evaluation *run, const pack_program *program) {
    kiln_load_constants(&run->pack->tables, program, run->values);
    const pack_step *step = KILN_RECORDS(run->pack, program, steps);
    for (pack_slot slot = kiln_first_step_slot(program); slot < kiln_first_launch_slot(program); slot++, step++) {
        int64_t a = run->values[step->a];
        run->values[slot] = kiln_apply(step->opcode, a, run->values[step->b], run->values[step->c]);
        if (step->opcode == PACK_SELECT && a != PACK_INVALID)
            run->fields[slot] = run->fields[a ? step->b : step->c];
    }
}

/* A _native.Term. */
static PyObject *term_of(const Evaluation *run, pack_slot slot) {
    if (slot != PACK_NONE && run->values[slot] != PACK_INVALID)
        return PyLong_FromLongLong(run->values[slot]);
    return Py_BuildValue("z", slot == PACK_NONE ? NULL : run->fields[slot]);
}

/* 0 while the known fields do not settle it. */
static uint32_t known_rank(const Evaluation *run, const pack_op *op, uint32_t argument) {
    const pack_property *property = KILN_RECORDS(run->pack, op, properties);
    for (uint32_t i = 0; i < op->properties.count; i++, property++)
        if (property->kind == PACK_RANK && property->argument == argument && run->values[property->condition])
            return run->values[property->condition] == PACK_INVALID ? 0 : property->other;
    return KILN_RECORDS(run->pack, op, arguments)[argument].extents.count;
}

/* The slot, or PACK_NONE if it is dense or the known fields do not settle which stride holds. */
static pack_slot known_stride(const Evaluation *run, const pack_op *op, uint32_t argument) {
    pack_slot stride = PACK_NONE;
    const pack_property *property = KILN_RECORDS(run->pack, op, properties);
    for (uint32_t i = 0; i < op->properties.count; i++, property++)
        if (property->kind == PACK_ROW_STRIDE && property->argument == argument && run->values[property->condition])
            stride = run->values[property->condition] == PACK_INVALID ? PACK_NONE : property->other;
    return stride;
}

static PyObject *evaluate_argument(const Evaluation *run, const pack_op *op, uint32_t index) {
    const pack_argument *argument = &KILN_RECORDS(run->pack, op, arguments)[index];
    uint32_t rank = known_rank(run, op, index);
    PyObject *extents = PyList_New(0);
    for (uint32_t i = 0; extents && i < rank; i++)
        append(&extents, term_of(run, run->pack->tables.slots[argument->extents.first + i]));
    return Py_BuildValue("NNN", term_of(run, argument->type), extents, term_of(run, known_stride(run, op, index)));
}

PyObject *evaluate_partly(const kiln_pack *pack, const pack_op *op, PyObject *known) {
    Evaluation run = {.pack = pack};
    const pack_field *fields = KILN_RECORDS(pack, op, fields);
    for (uint32_t i = 0; i < op->fields.count; i++) {
        run.fields[i] = kiln_text(pack, fields[i].name);
        PyObject *value = PyDict_GetItemString(known, run.fields[i]);
        run.values[i] = value ? PyLong_AsLongLong(value) : PACK_INVALID;
        if (PyErr_Occurred())
            return NULL;
    }
    run_program(&run, &op->program);

    PyObject *defaults = PyList_New(0), *arguments = PyList_New(0);
    for (uint32_t i = 0; defaults && i < op->fields.count; i++)
        append(&defaults, term_of(&run, fields[i].default_value));
    for (uint32_t i = 0; arguments && i < op->arguments.count; i++)
        append(&arguments, evaluate_argument(&run, op, i));
    return Py_BuildValue("NN", defaults, arguments);
}
