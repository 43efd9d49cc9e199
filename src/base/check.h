// Range checks of the numbers that callers and files give. A failure's message calls the value `name`.
#pragma once

#include "base/error.h"

__attribute__((cold)) void sl_set_range_message(const char *name, double value, double min, double max);

// Fails unless `value` lies from `min` to `max`, both included. NaN fails too.
static inline silt_status sl_check_range(const char *name, double value, double min, double max)
{
    if (value >= min && value <= max)
        return SILT_OK;
    sl_set_range_message(name, value, min, max);
    return SILT_ERROR_ARGUMENT;
}

// Fails if a point is too far from any world for pixel arithmetic.
silt_status sl_check_point(const char *name, silt_point point);
// Fails if the magnitude of either component exceeds `max`.
silt_status sl_check_vec(const char *name, silt_vec vec, double max);
