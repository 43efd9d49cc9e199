// Moving particles between the group that is simulated and the frozen one. The order of each is kept.
#pragma once

#include "particles/store.h"

// Gives `particles` its frozen group, which must be zeroed, and which sl_particles_free frees separately.
bool sl_init_frozen_particles(particles *particles, struct particles *frozen);

// Freezes the particles outside the active regions. False means no memory, and then some are left.
bool sl_freeze_particles(particles *particles);

// Brings back those inside the regions. False means no memory, and then none are.
bool sl_thaw_particles(particles *particles);

// For drawing: appends copies of the frozen particles in a box to the others, and stores their number in
// `count`. False means no memory. The second function takes them away again, before anything else changes.
bool sl_show_frozen_particles(particles *particles, box pixels, uint32_t *count);
void sl_hide_frozen_particles(particles *particles, uint32_t count);
