/* Stacks for the GPU's threads, and switching between them. */
#ifndef KILN_EMULATOR_FIBER_H
#define KILN_EMULATOR_FIBER_H

#include <stdbool.h>

/* Twice what a thread may use, so that one that takes too much is caught on its own stack. Few pages are touched. */
enum { STACK_BYTES = 1 << 20 };

typedef struct {
    void *words[5];
} Context;

/* Makes a context at which `body` starts on this stack, each time that it is switched to. `body` must not return. */
void make_fiber(Context *start, char *stack, unsigned number, void (*body)(void));

/* Returns when something switches to `saved`. */
void switch_fiber(Context *saved, Context *next);

#endif
