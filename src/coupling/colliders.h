// The bodies as the particles see them, and the force that particle liquid puts on them.
#pragma once

#include "coupling/coupling.h"

// The sources for the two halves of the particles' step.
collider_source sl_colliders_before_step(const coupling *coupling);
collider_source sl_colliders_after_step(const coupling *coupling);

// A visitor for sl_particles_visit_immersions, whose context is the coupling.
void sl_feel_particles(void *context, const immersion *immersion);
