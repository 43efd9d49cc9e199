#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 1024 // bytes; room for a long path and a sentence. A longer message is cut short.
};

// Kept per thread, like errno: queries fail on many threads at once, and creation fails without a world.
static _Thread_local char message[MESSAGE_SIZE];

const char *sl_error_message(void)
{
    return message;
}

void sl_set_message(const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}
