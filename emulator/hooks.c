/* Where a kernel's accesses come in. kilnc compiles kernels for ThreadSanitizer, which makes g++ call a hook before
 * each access, and for three of UndefinedBehaviorSanitizer's checks. These are the hooks; neither sanitizer is linked.
 */
#include <inttypes.h>
#include <string.h>

#include "access.h"
#include "report.h"

/* Defines a function under a name that C reserves. */
#define HOOK(symbol, ...)                                                                                              \
    void hook_##symbol(__VA_ARGS__) __asm__("__" #symbol);                                                             \
    void hook_##symbol(__VA_ARGS__)

static inline void check(Site site, const void *address, size_t bytes, unsigned flags) {
    if (is_local((uintptr_t)address) || !bytes)
        return;
    thread->site = site;
    check_access((Access){(uintptr_t)address, bytes, flags});
}

static _Noreturn void report_misaligned(Site site, const char *verb, uintptr_t address, size_t alignment) {
    thread->site = site;
    fault("misaligned access", "it %s %s, at an address that is %zu past a multiple of %zu", verb,
          describe_address(address).text, address % alignment, alignment);
}

static inline void check_aligned(Site site, const void *address, size_t bytes, size_t alignment, unsigned flags) {
    if ((uintptr_t)address & (alignment - 1))
        report_misaligned(site, verb_of(flags), (uintptr_t)address, alignment);
    check(site, address, bytes, flags);
}

/* A thread that comes to a new address is getting on, even if it only polls.
 *
 * A fence orders memory for those who then see a flag. Taking any poll for that, on behalf of all threads, never blames
 * sound code. */
static void poll(Site site, const void *address) {
    if (is_local((uintptr_t)address))
        return;
    launch.idle_polls = (uintptr_t)address > thread->furthest_poll ? 0 : launch.idle_polls + 1;
    launch.has_polled |= launch.idle_polls > 0;
    if (!launch.idle_polls)
        thread->furthest_poll = (uintptr_t)address;
    thread->site = site;
    pause_thread(READY);
    launch.synced_at = launch.fenced_at > launch.synced_at ? launch.fenced_at : launch.synced_at;
}

/* ---- From the twins ---- */

void emulator_load(void *to, const void *address, size_t bytes, size_t alignment) {
    check_aligned(CALLER, address, bytes, alignment, READS);
    memcpy(to, address, bytes);
}

void emulator_store(void *address, const void *from, size_t bytes, size_t alignment) {
    check_aligned(CALLER, address, bytes, alignment, WRITES);
    memcpy(address, from, bytes);
}

void emulator_copy(void *to, const void *from, size_t bytes) {
    check(CALLER, from, bytes, READS | MAY_BE_PADDED);
    check(CALLER, to, bytes, WRITES);
    memmove(to, from, bytes);
}

void emulator_atomic_load(void *to, const void *address, size_t bytes) {
    poll(CALLER, address);
    check_aligned(CALLER, address, bytes, bytes, READS | IS_ATOMIC);
    memcpy(to, address, bytes);
}

void emulator_atomic_store(void *address, const void *from, size_t bytes) {
    check_aligned(CALLER, address, bytes, bytes, WRITES | IS_ATOMIC);
    if (memcmp(address, from, bytes) != 0)
        launch.idle_polls = 0;
    memcpy(address, from, bytes);
}

void emulator_trap(const char *what) {
    thread->site = CALLER;
    fault("trap", "it %s", what);
}

/* ---- From -fsanitize=thread ---- */

#define HOOKS_FOR_SIZE(bytes)                                                                                          \
    HOOK(tsan_read##bytes, void *address) { check(CALLER, address, bytes, READS | MAY_BE_PADDED); }                    \
    HOOK(tsan_write##bytes, void *address) { check(CALLER, address, bytes, WRITES); }                                  \
    HOOK(tsan_volatile_read##bytes, void *address) {                                                                   \
        poll(CALLER, address);                                                                                         \
        check(CALLER, address, bytes, READS | IS_VOLATILE);                                                            \
    }                                                                                                                  \
    HOOK(tsan_volatile_write##bytes, void *address) { check(CALLER, address, bytes, WRITES | IS_VOLATILE); }

HOOKS_FOR_SIZE(1)
HOOKS_FOR_SIZE(2)
HOOKS_FOR_SIZE(4)
HOOKS_FOR_SIZE(8)
HOOKS_FOR_SIZE(16)

HOOK(tsan_read_range, void *address, size_t bytes) { check(CALLER, address, bytes, READS | MAY_BE_PADDED); }
HOOK(tsan_write_range, void *address, size_t bytes) { check(CALLER, address, bytes, WRITES); }
HOOK(tsan_vptr_update, void *address) { check(CALLER, address, sizeof address, WRITES); }

HOOK(tsan_func_entry, void) {
    if ((char *)__builtin_frame_address(0) >= thread->stack + STACK_BYTES - LOCAL_PER_THREAD)
        return;
    thread->site = CALLER;
    fault("launch limit exceeded", "it needs more than %d bytes of local memory", LOCAL_PER_THREAD);
}

HOOK(tsan_func_exit, void) {}

/* ---- From -fsanitize=alignment,bounds-strict,integer-divide-by-zero. The records are the sanitizer's ABI. ---- */

typedef struct {
    const char *file;
    uint32_t line, column;
} Location;

typedef struct {
    uint16_t kind, signed_and_size; /* bit 0, and above it the logarithm of the bits */
    char name[];
} TypeDescriptor;

typedef struct {
    Location location;
    const TypeDescriptor *type;
    uint8_t alignment_logarithm, use;
} Mismatch;

typedef struct {
    Location location;
    const TypeDescriptor *array, *index;
} Subscript;

HOOK(ubsan_handle_type_mismatch_v1_abort, const Mismatch *mismatch, uintptr_t address) {
    report_misaligned(CALLER,
                      mismatch->use == 1   ? "writes"
                      : mismatch->use == 0 ? "reads"
                                           : "uses",
                      address, (size_t)1 << mismatch->alignment_logarithm);
}

HOOK(ubsan_handle_out_of_bounds_abort, const Subscript *subscript, uint64_t index) {
    bool is_int = subscript->index->signed_and_size == (5 << 1 | 1);
    thread->site = CALLER;
    fault("out of bounds", "it takes element %" PRId64 " of an array of type %.200s",
          is_int ? (int32_t)index : (int64_t)index, subscript->array->name);
}

HOOK(ubsan_handle_divrem_overflow_abort, void) {
    thread->site = CALLER;
    fault("division by zero", "it divides an integer by 0");
}
