// Freezing the bodies that are outside the active regions, and thawing them.
#pragma once

#include "bodies/store/bodies.h"

// True for a body that would be moving if it were in an active region.
bool sl_body_is_frozen(const bodies *bodies, const body *body);

// Freezes the awake bodies that are not active. False means no memory, and then some are left.
bool sl_freeze_bodies(bodies *bodies);

// Wakes the frozen bodies that reach into the active regions.
void sl_thaw_bodies(bodies *bodies);
