/* To g++, a __shared__ variable is thread-local, and aligned to a slot that is larger than CUDA lets it be. So the
 * library's thread-local segment has one variable in each slot with a gap behind it, and its symbols give their sizes.
 * Code finds that segment through __tls_get_addr, which is defined here to give the running block's own copy. For that
 * reason the emulator itself can have no thread-local variables.
 *
 *     | no variable | static variable, gap | ... | dynamic shared memory, over several slots | no variable |
 */
#include "shared.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch_limits.h"
#include "races.h"
#include "report.h"

enum { SLOT = EMULATOR_SHARED_SLOT_BYTES };

/* kilnc has the linker make each `extern __shared__` array another name for this. */
_Alignas(SLOT) _Thread_local char emulator_dynamic_shared[4 * SLOT];

typedef struct {
    const char *symbol;
    uint64_t start, bytes; /* in a block's copy */
    bool is_dynamic;
    Time counted_at; /* toward a launch's static shared memory */
} Variable;

/* Of a variable in one block. */
typedef struct SlotState {
    Time touched_at;
    Cell *cells;
} SlotState;

static Variable *variables; /* by slot */
static size_t slot_count = 1;

/* ---- The layout ---- */

/* A variable with a constructor, even an empty one, has a guard: a flag of the compiler's, in some slot's gap. */
static bool is_guard(Symbol symbol) { return strncmp(symbol.name, "_ZGV", 4) == 0; }

static void count_slots(Symbol symbol) {
    size_t needed = 1 + (symbol.offset + symbol.bytes + SLOT - 1) / SLOT + 1;
    slot_count = needed > slot_count ? needed : slot_count;
}

static void place_variable(Symbol symbol) {
    Variable variable = {symbol.name, SLOT + symbol.offset, symbol.bytes,
                         .is_dynamic = strcmp(symbol.name, "emulator_dynamic_shared") == 0};
    for (uint64_t byte = 0; byte < symbol.bytes && !is_guard(symbol); byte += SLOT)
        variables[(variable.start + byte) / SLOT] = variable;
}

SharedMemory *new_shared_memory(void) {
    if (!variables) {
        if (!visit_symbols(THREAD_LOCALS, count_slots))
            fault("no symbols", "%s cannot be read, or has been stripped", own_path());
        variables = insist_on(calloc(slot_count, sizeof *variables));
        visit_symbols(THREAD_LOCALS, place_variable);
    }
    char *unaligned = reserve((slot_count + 1) * SLOT);
    SlotState *slots = reserve(slot_count * sizeof *slots);
    SharedMemory *memory = insist_on(malloc(sizeof *memory));
    *memory = (SharedMemory){unaligned + -(uintptr_t)unaligned % SLOT, slot_count * SLOT, slots};
    return memory;
}

/* The ABI passes {module, offset}. */
void *find_thread_local(const uint64_t *index) __asm__("__tls_get_addr");
void *find_thread_local(const uint64_t *index) { return block->shared->start + SLOT + index[1]; }

static uint64_t size_of(const Variable *variable) {
    return variable->is_dynamic ? launch.dynamic_shared : variable->bytes;
}

/* ---- Accesses ---- */

static uint64_t sought_offset;
static bool is_sought_a_guard;

static void look_for_guard(Symbol symbol) {
    is_sought_a_guard |= is_guard(symbol) && sought_offset - symbol.offset < symbol.bytes;
}

static bool lies_in_guard(uint64_t offset) {
    static uint64_t last_guard;
    if (offset == last_guard && offset)
        return true;
    sought_offset = offset - SLOT;
    is_sought_a_guard = false;
    visit_symbols(THREAD_LOCALS, look_for_guard);
    last_guard = is_sought_a_guard ? offset : 0;
    return is_sought_a_guard;
}

/* Which variables are a kernel's shows only as it touches them. */
static void touch(Variable *variable, SlotState *state) {
    if (!variable->is_dynamic && variable->counted_at < launch.started_at) {
        variable->counted_at = now;
        launch.static_shared += variable->bytes;
        check_limits();
    }
    if (!state->cells)
        state->cells = reserve((variable->bytes + WORD_BYTES - 1) / WORD_BYTES * sizeof(Cell));
    state->touched_at = now;
    memset(block->shared->start + variable->start, 0xff, size_of(variable)); /* NaN in any type */
}

bool check_shared_access(Access access) {
    uint64_t offset = access.address - (uintptr_t)block->shared->start;
    Variable *variable = &variables[variables[offset / SLOT].start / SLOT];
    if (!holds(&(Region){.address = variable->start, .bytes = size_of(variable)}, offset, access.bytes))
        return lies_in_guard(offset);
    SlotState *state = &block->shared->slots[variable->start / SLOT];
    if (state->touched_at < block->started_at)
        touch(variable, state);
    check_shared_races(access, state->cells + (offset - variable->start) / WORD_BYTES);
    return true;
}

/* ---- Reports ---- */

bool find_shared_region(uintptr_t address, Region *region, char *name, size_t name_bytes) {
    enum { JUST_BEFORE = (SLOT - MOST_STATIC_SHARED) / 2 };
    size_t slot = (address + JUST_BEFORE - (uintptr_t)block->shared->start) / SLOT;
    if (!is_shared(address) || slot >= slot_count || !variables[slot].symbol)
        return false;
    const Variable *variable = &variables[slot];
    if (variable->is_dynamic)
        snprintf(name, name_bytes, "the dynamic shared memory");
    else
        snprintf(name, name_bytes, "__shared__ %.100s", plain_name(variable->symbol).text);
    *region = (Region){.name = name, (uintptr_t)block->shared->start + variable->start, size_of(variable)};
    return true;
}
