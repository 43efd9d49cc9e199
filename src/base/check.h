// Range checks of the numbers that callers and files give. A failure's message calls the value `name`.
#pragma once

#include "base/error.h"

__attribute__((cold)) void sl_set_range_message(const char *name, double value, double min, double max);

// Refuses NaN too.
static inline silt_status sl_check_range(const char *name, double value, double min, double max)
{
    if (value >= min && value <= max)
        return SILT_OK;
    sl_set_range_message(name, value, min, max);
    return SILT_ERROR_ARGUMENT;
}

silt_status sl_check_point(const char *name, silt_point point);
silt_status sl_check_vec(const char *name, silt_vec vec, double max);
