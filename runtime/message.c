#include "message.h"

#include <stdarg.h>
#include <stdio.h>

#include "platform.h"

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
    kiln_error *error = kiln_thread_error();
    if (!error)
        return NULL;
    error->message = kiln_message_in(error->text, sizeof error->text);
    return &error->message;
}

const char *kiln_last_error(void) {
    const kiln_error *error = kiln_thread_error();
    return error ? error->text : "no memory for the message";
}

void kiln_copy_error(char copy[KILN_ERROR_BYTES]) { snprintf(copy, KILN_ERROR_BYTES, "%s", kiln_last_error()); }

void kiln_locate_error(const char *place) {
    char cause[KILN_ERROR_BYTES];
    kiln_copy_error(cause);
    kiln_say(kiln_new_error(), "%s: %s", place, cause);
}
