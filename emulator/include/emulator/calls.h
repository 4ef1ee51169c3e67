/* What a kernel's code asks of the emulator. The twins of CUDA's built-ins and of <kiln/...> are written in these
 * terms.
 *
 * A call that finds a fault does not return: the launch ends with a report. */
#ifndef KILN_EMULATOR_CALLS_H
#define KILN_EMULATOR_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

enum { EMULATOR_WARP_SIZE = 32, EMULATOR_SHARED_SLOT_BYTES = 64 << 10 };

/* ---- Barriers ---- */

/* All threads of the block must come from the same line. Returns how many voted true. */
unsigned emulator_sync_block(bool vote, const char *file, int line);

/* All threads of a cooperative launch. */
void emulator_sync_grid(void);

/* ---- Within a warp. The lanes in the mask that have not ended must all make the same call with the same mask. ---- */

unsigned emulator_lane(void);

/* Of these three, only this one orders memory. */
void emulator_sync_warp(uint32_t mask);

/* The value of lane `source`. If that is outside the mask or the block, it is all ones: NaN in any type. */
uint64_t emulator_shuffle(uint32_t mask, uint64_t value, unsigned source);

/* Stores each lane's value in `all`, and returns the lanes that took part. `what` is for reports: "a vote". */
uint32_t emulator_gather(uint32_t mask, uint64_t value, uint64_t all[EMULATOR_WARP_SIZE], const char *what);

/* ---- Memory. The compiler has each plain access checked, so only twins need these. ---- */

/* The address must be a multiple of `alignment`. */
void emulator_load(void *to, const void *address, size_t bytes, size_t alignment);
void emulator_store(void *address, const void *from, size_t bytes, size_t alignment);
void emulator_copy(void *to, const void *from, size_t bytes);

/* Aligned to their size. Other threads may run just before a load, so that a loop which polls comes to an end. None
 * runs between a load and the store that follows it, which makes the pair an atomic update. `compared` is for
 * atomicCAS. */
void emulator_atomic_load(void *to, const void *address, size_t bytes);
void emulator_atomic_store(void *address, const void *from, size_t bytes, bool compared);

/* A fence of any scope. */
void emulator_fence(void);

/* ---- Ending ---- */

/* `what` completes "thread (x, y, z) ...": "called __trap()". */
__attribute__((noreturn)) void emulator_trap(const char *what);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
