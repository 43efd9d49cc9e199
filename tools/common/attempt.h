// A macro that returns early with a failed call's status.
#pragma once

#include <silt/core.h>

// Returns from the calling function if `call` fails.
#define ATTEMPT(call)                                                                                        \
    do {                                                                                                     \
        const silt_status attempt_status = (call);                                                           \
        if (attempt_status != SILT_OK)                                                                       \
            return attempt_status;                                                                           \
    } while (0)
