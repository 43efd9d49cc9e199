// Projectiles: small, fast bodies that end at their first hit.
#pragma once

#include "bodies/solver/stepper.h"

// Moves the projectiles and applies their hits. Those whose flight has ended are listed in the stepper's
// `spent_projectiles`, for the caller to destroy.
void sl_fly_projectiles(stepper *stepper);
