// Where a joint's ends are, and how hard it pulls.
#pragma once

#include "bodies/store/bodies.h"

// The position in the world of end 0 or end 1.
position sl_joint_end(const bodies *bodies, const joint *joint, int end);

// The distance between the two ends now, in px.
float sl_joint_distance(const bodies *bodies, const joint *joint);

// Returns all of a joint's public state but its id.
silt_joint_state sl_joint_state(const bodies *bodies, const joint *joint);

// Returns the mass of a dynamic body together with that of the dynamic bodies that are joined to it directly.
float sl_jointed_mass(const bodies *bodies, const body *body);
