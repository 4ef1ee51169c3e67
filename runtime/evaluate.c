#include "evaluate.h"

#include <string.h>

static int64_t power_of_two_at_most(int64_t a) { return a < 2 ? 1 : INT64_C(1) << (63 - __builtin_clzll((uint64_t)a)); }

static int64_t multiply(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? PACK_INVALID : product;
}

/* Lookup spends much of its time here, and on many processors a 32-bit division is several times quicker. */
static int64_t divide(int64_t a, int64_t b) { return (uint64_t)(a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b; }

static int64_t ceil_divide(int64_t a, int64_t b) {
    int64_t quotient = divide(a, b);
    return quotient + (quotient * b != a && (a < 0) == (b < 0));
}

/* Where a is valid and b is not, the result is valid only if C would not have evaluated b. */
static int64_t apply_without_b(enum pack_opcode opcode, int64_t a, int64_t c) {
    switch (opcode) {
    case PACK_AND:
        return a ? PACK_INVALID : 0;
    case PACK_OR:
        return a ? 1 : PACK_INVALID;
    case PACK_SELECT:
        return a ? PACK_INVALID : c;
    default:
        return PACK_INVALID;
    }
}

static inline __attribute__((always_inline)) int64_t apply(enum pack_opcode opcode, int64_t a, int64_t b, int64_t c) {
    int64_t result;
    if (__builtin_expect(a == PACK_INVALID, 0))
        return PACK_INVALID;
    if (__builtin_expect(b == PACK_INVALID, 0) && opcode != PACK_BIT_CEIL && opcode != PACK_BIT_FLOOR)
        return apply_without_b(opcode, a, c);
    switch (opcode) {
    case PACK_ADD:
        return __builtin_add_overflow(a, b, &result) ? PACK_INVALID : result;
    case PACK_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? PACK_INVALID : result;
    case PACK_MULTIPLY:
        return multiply(a, b);
    case PACK_DIVIDE:
        return b ? divide(a, b) : PACK_INVALID;
    case PACK_REMAINDER:
        return b ? a - divide(a, b) * b : PACK_INVALID;
    case PACK_CEIL_DIVIDE:
        return b ? ceil_divide(a, b) : PACK_INVALID;
    case PACK_MINIMUM:
        return a < b ? a : b;
    case PACK_MAXIMUM:
        return a < b ? b : a;
    case PACK_SHIFT_LEFT:
        return b >= 0 && b <= 62 ? multiply(a, INT64_C(1) << b) : PACK_INVALID;
    case PACK_SHIFT_RIGHT:
        return b >= 0 && b <= 62 ? a >> b : PACK_INVALID;
    case PACK_BIT_AND:
        return a & b;
    case PACK_BIT_OR:
        return a | b;
    case PACK_BIT_XOR:
        return a ^ b;
    case PACK_BIT_CEIL:
        return a < 2 ? 1 : multiply(2, power_of_two_at_most(a - 1));
    case PACK_BIT_FLOOR:
        return power_of_two_at_most(a);
    case PACK_EQUAL:
        return a == b;
    case PACK_NOT_EQUAL:
        return a != b;
    case PACK_LESS:
        return a < b;
    case PACK_LESS_EQUAL:
        return a <= b;
    case PACK_AND:
        return a && b;
    case PACK_OR:
        return a || b;
    case PACK_SELECT:
        return a ? b : c;
    default:
        return PACK_INVALID;
    }
}

int64_t kiln_apply(enum pack_opcode opcode, int64_t a, int64_t b, int64_t c) { return apply(opcode, a, b, c); }

static int64_t ask_about_argument(pack_step step, const kiln_call *call, const int64_t *slots) {
    if (step.opcode == PACK_GIVEN)
        return call->given >> step.a & 1;
    return slots[step.b] > 0 ? call->values[step.a] % (uint64_t)slots[step.b] == 0 : PACK_INVALID;
}

void kiln_load_constants(const pack_tables *tables, const pack_program *program, int64_t *slots) {
    memcpy(slots + PACK_FIRST_CONSTANT, tables->constants + program->constants.first,
           program->constants.count * sizeof *slots);
}

void kiln_run_steps(const pack_tables *tables, const pack_program *program, pack_slot first, pack_slot end,
                    const kiln_call *call, int64_t *slots) {
    const pack_step *step = tables->steps + program->steps.first + (first - kiln_first_step_slot(program));
    for (int64_t *result = slots + first; result < slots + end; result++, step++)
        *result = step->opcode >= PACK_GIVEN ? ask_about_argument(*step, call, slots)
                                             : apply(step->opcode, slots[step->a], slots[step->b], slots[step->c]);
}

const int64_t *kiln_finish_program(const pack_tables *tables, const pack_program *program, const int64_t *known,
                                   const kiln_call *call, int64_t scratch[PACK_MAX_SLOTS]) {
    if (program->lookup_steps == program->steps.count)
        return known;
    memcpy(scratch, known, kiln_first_launch_slot(program) * sizeof *known);
    kiln_run_steps(tables, program, kiln_first_launch_slot(program), kiln_slot_count(program), call, scratch);
    return scratch;
}
