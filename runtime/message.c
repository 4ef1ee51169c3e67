#include "message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct {
    kiln_message message;
    char text[KILN_ERROR_BYTES];
} last_error;

kiln_message kiln_message_in(char *buffer, size_t capacity) {
    buffer[0] = '\0';
    return (kiln_message){buffer, capacity, 0};
}

void kiln_say(kiln_message *message, const char *pattern, ...) {
    if (!message)
        return;
    size_t room = message->capacity - message->length;
    va_list values;
    va_start(values, pattern);
    int length = vsnprintf(message->text + message->length, room, pattern, values);
    va_end(values);
    if (length > 0)
        message->length += (size_t)length < room ? (size_t)length : room - 1;
}

kiln_message *kiln_new_error(void) {
    last_error.message = kiln_message_in(last_error.text, sizeof last_error.text);
    return &last_error.message;
}

void kiln_locate_error(const char *place) {
    char cause[sizeof last_error.text];
    memcpy(cause, last_error.text, sizeof cause);
    kiln_say(kiln_new_error(), "%s: %s", place, cause);
}

const char *kiln_last_error(void) { return last_error.text; }
