// Reporting failures. A function returns a status, and leaves a message for silt_error_message.
#pragma once

#include <silt/core.h>

// Returns from the calling function if `call` fails.
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const silt_status try_status = (call);                                                               \
        if (try_status != SILT_OK)                                                                           \
            return try_status;                                                                               \
    } while (0)

// Records the message for silt_error_message, and gives `status`.
#define FAIL(status, ...) (sl_set_message(__VA_ARGS__), (silt_status)(status))
#define FAIL_MEMORY() FAIL(SILT_ERROR_MEMORY, "out of memory")

// Returns an error from the calling function if an argument is null.
#define REQUIRE(pointer)                                                                                     \
    do {                                                                                                     \
        if (!(pointer))                                                                                      \
            return FAIL(SILT_ERROR_ARGUMENT, "%s is null", #pointer);                                        \
    } while (0)

// The message of the last failure on this thread.
const char *sl_error_message(void);

// Arguments may include sl_error_message() itself, to put something before it.
void sl_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
