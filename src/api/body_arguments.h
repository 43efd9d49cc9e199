// The checks that the functions for circles and for shapes share.
#pragma once

#include "api/arguments.h"

// rad. Beyond this, a float no longer says where in its turn an angle is.
#define MAX_ANGLE 1e6

// The largest force, torque or impulse. Sums of many such values are still far from overflowing a float.
#define MAX_LOAD 1e20

// Checks the position, the velocity, the angle and the spin of a definition. `present` is the body that it is
// for, or null for a new one.
silt_status sl_check_motion(const silt_world *world, const silt_body_def *def, const body *present);

// Copies the caller's definition over the defaults, and checks all of it.
silt_status sl_read_body_def(const silt_world *world, const void *given, const body *present, bool has_shape,
                             silt_body_def *def);
