/* Building messages in fixed buffers, and the thread's last error. */
#ifndef KILN_MESSAGE_H
#define KILN_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

#include "kiln.h"

#if defined(_MSC_VER) && !defined(__clang__)
#error "libkiln uses the built-in functions of GCC and Clang: compile it with clang-cl"
#endif

/* To MinGW's GCC, `printf` means Microsoft's old one, which has no %zu. Its stdio.h names the one that is in use. */
#ifdef __MINGW_PRINTF_FORMAT
#define KILN_PRINTF __MINGW_PRINTF_FORMAT
#else
#define KILN_PRINTF printf
#endif

/* For a function that seldom runs, in a file that is compiled for speed. */
#define KILN_COLD __attribute__((cold))
#define KILN_PRINTS(pattern) __attribute__((cold, format(KILN_PRINTF, pattern, (pattern) + 1)))

/* Text that is cut short when its buffer is full, and is always NUL-terminated. */
typedef struct {
    char *text;
    size_t capacity, length;
} kiln_message;

kiln_message kiln_message_in(char *buffer, size_t capacity);

/* Appends. A null message is ignored, so one function can both decide quickly and explain. */
void kiln_say(kiln_message *message, const char *pattern, ...) KILN_PRINTS(2);

/* Says why not, and has the value false. */
#define KILN_NO(why, ...) ((why) ? kiln_say(why, __VA_ARGS__) : (void)0, false)

enum { KILN_ERROR_BYTES = 2048 };

typedef struct {
    kiln_message message;
    char text[KILN_ERROR_BYTES];
} kiln_error;

/* Empties the thread's last error, and returns it to be appended to; null if the thread has no memory for one. */
kiln_message *kiln_new_error(void);

void kiln_copy_error(char copy[KILN_ERROR_BYTES]);

/* Puts "PLACE: " before the thread's last error. */
void kiln_locate_error(const char *place);

/* Sets the thread's last error, and has the value `status`. */
#define KILN_FAIL(status, ...) (kiln_say(kiln_new_error(), __VA_ARGS__), (status))

/* Returns from the calling function if the call fails. */
#define KILN_TRY(call)                                                                                                 \
    do {                                                                                                               \
        kiln_status tried = (call);                                                                                    \
        if (tried != KILN_OK)                                                                                          \
            return tried;                                                                                              \
    } while (0)

static inline kiln_status kiln_check_index(const char *what, int index, uint32_t count) {
    if (index >= 0 && (uint32_t)index < count)
        return KILN_OK;
    return KILN_FAIL(KILN_ERROR_USAGE, "there is no %s %d: there are %u", what, index, count);
}

/* Returns from a public function unless these pointers, joined by &&, are all there. */
#define KILN_NEED(pointers)                                                                                            \
    do {                                                                                                               \
        if (!(pointers))                                                                                               \
            return KILN_FAIL(KILN_ERROR_USAGE, "%s was given a null pointer", __func__);                               \
    } while (0)

#endif
