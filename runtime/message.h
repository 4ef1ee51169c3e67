/* Building messages in fixed buffers, and the thread's last error. */
#ifndef KILN_MESSAGE_H
#define KILN_MESSAGE_H

#include "kiln.h"

#define KILN_PRINTS(pattern) __attribute__((cold, format(printf, pattern, (pattern) + 1)))

/* Text that is cut short when its buffer is full, and is always NUL-terminated. */
typedef struct {
    char *text;
    size_t capacity, length;
} kiln_message;

kiln_message kiln_message_in(char *buffer, size_t capacity);

/* Appends. A null message is ignored, so one function can both decide quickly and explain. */
void kiln_say(kiln_message *message, const char *pattern, ...) KILN_PRINTS(2);

/* Empties the thread's last error, and returns it to be appended to. */
kiln_message *kiln_new_error(void);

/* Sets the thread's last error, and has the value `status`. */
#define KILN_FAIL(status, ...) (kiln_say(kiln_new_error(), __VA_ARGS__), (status))

/* Returns from the calling function if the call fails. */
#define KILN_TRY(call)                                                                                                 \
    do {                                                                                                               \
        kiln_status tried = (call);                                                                                    \
        if (tried != KILN_OK)                                                                                          \
            return tried;                                                                                              \
    } while (0)

/* Returns from a public function unless these pointers, joined by &&, are all there. */
#define KILN_NEED(pointers)                                                                                            \
    do {                                                                                                               \
        if (!(pointers))                                                                                               \
            return KILN_FAIL(KILN_ERROR_USAGE, "%s was given a null pointer", __func__);                               \
    } while (0)

#endif
