// The phase in which loose pixels act on the awake bodies among them, just before the bodies' own step.
#pragma once

#include "coupling/coupling.h"

// Gives those bodies the buoyancy and drag of pixel liquid, and the weight and resistance of powder. False
// means no memory, and then some have gone without.
bool sl_apply_pixel_forces(coupling *coupling, const step_rules *rules);

// Frees the working memory of that phase.
void sl_free_force_blocks(coupling *coupling);
