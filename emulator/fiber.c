/* swapcontext makes a system call, which costs more than all that a thread does between two barriers. So ucontext only
 * gets a fiber onto its stack, and the compiler's bare setjmp and longjmp do the switching. */
#include "fiber.h"

#include <ucontext.h>

static struct {
    Context creator, *start;
    void (*body)(void);
} birth;

/* A function may not hold both builtins. */
__attribute__((noinline, noreturn)) static void jump(Context *next) { __builtin_longjmp(next->words, 1); }

__attribute__((noinline)) void switch_fiber(Context *saved, Context *next) {
    if (!__builtin_setjmp(saved->words))
        jump(next);
}

/* This frame is never left, so `start` stays good. */
static void begin(void) {
    void (*volatile body)(void) = birth.body;
    if (!__builtin_setjmp(birth.start->words))
        jump(&birth.creator);
    body();
    __builtin_unreachable();
}

void make_fiber(Context *start, char *stack, unsigned number, void (*body)(void)) {
    enum { CACHE_LINE = 64, LINES_IN_PAGE = 64 };
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = STACK_BYTES - number % LINES_IN_PAGE * CACHE_LINE; /* or all would share a cache set */
    makecontext(&context, begin, 0);
    birth.start = start;
    birth.body = body;
    if (!__builtin_setjmp(birth.creator.words))
        setcontext(&context);
}
