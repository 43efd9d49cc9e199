// The defaults and the ranges of a body's definition.
#pragma once

#include <silt/body.h>

extern const silt_body_def sl_default_body_def;

// Checks every field except the position, the velocity, the angle and the spin.
silt_status sl_check_body_settings(const silt_body_def *def);
