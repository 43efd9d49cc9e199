// The defaults and the ranges of a body's definition.
#pragma once

#include <silt/body.h>

#define MIN_BODY_DENSITY 0.001F
#define MAX_BODY_DENSITY 1e6F

extern const silt_body_def sl_default_body_def;

// Checks every field except the position, the velocity, the angle and the spin.
silt_status sl_check_body_settings(const silt_body_def *def);
