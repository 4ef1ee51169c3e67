/* Running the programs of format.h. */
#ifndef KILN_EVALUATE_H
#define KILN_EVALUATE_H

#include <stdbool.h>

#include "format.h"

/* The arguments of one launch. */
typedef struct {
    uint32_t given;                      /* bit i: argument i is present */
    uint64_t values[PACK_MAX_ARGUMENTS]; /* an address (0 if absent), or a scalar's bytes in its own type */
} kiln_call;

/* One step, for any opcode but GIVEN and ALIGNED. Operands that it does not use are ignored. */
int64_t kiln_apply(enum pack_opcode opcode, int64_t a, int64_t b, int64_t c);

/* Copies the program's constants to their slots. The fields and the facts are the caller's to fill. */
void kiln_load_constants(const pack_tables *tables, const pack_program *program, int64_t *slots);

/* Computes the slots from `first` up to, but without, `end`. Only launch-stage steps need the call. */
void kiln_run_steps(const pack_tables *tables, const pack_program *program, pack_slot first, pack_slot end,
                    const kiln_call *call, int64_t *slots);

/* All of a program's slots for one launch, given those known at lookup. The result is `known` itself or `scratch`. */
const int64_t *kiln_finish_program(const pack_tables *tables, const pack_program *program, const int64_t *known,
                                   const kiln_call *call, int64_t scratch[PACK_MAX_SLOTS]);

static inline pack_slot kiln_first_step_slot(const pack_program *program) {
    return PACK_FIRST_CONSTANT + program->constants.count;
}

/* The slots below this one are known at lookup. */
static inline pack_slot kiln_first_launch_slot(const pack_program *program) {
    return kiln_first_step_slot(program) + program->lookup_steps;
}

static inline pack_slot kiln_slot_count(const pack_program *program) {
    return kiln_first_step_slot(program) + program->steps.count;
}

/* A condition whose value is invalid does not hold. */
static inline bool kiln_holds(int64_t value) { return value != 0 && value != PACK_INVALID; }

#endif
