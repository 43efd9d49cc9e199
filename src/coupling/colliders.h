// The bodies as the particles see them, and the force that particle liquid puts on them.
#pragma once

#include "coupling/coupling.h"

// The sources for the two halves of the particles' step.
collider_source sl_colliders_before_step(const coupling *coupling);
collider_source sl_colliders_after_step(const coupling *coupling);

// Gives the bodies in particle liquid the forces that the pressure solve found for them.
void sl_feel_particles(coupling *coupling);
