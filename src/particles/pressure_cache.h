// Queries of the grid that the last step left behind: its pressure, and where there was liquid.
#pragma once

#include "particles/store.h"

// Returns the cached block with this key, or null.
const cached_pressure *sl_find_cached_pressure(const particles *particles, uint64_t key);

// The same for a series of rising keys. `next` is 0 before the first call, which alone needs a search.
const cached_pressure *sl_next_cached_pressure(const particles *particles, uint64_t key, uint32_t *next);

// Returns a bit for each of the 64 pixels from (x, y) rightward, set if its cell held liquid in the last
// step.
uint64_t sl_particles_wet_bits(const particles *particles, int32_t x, int32_t y);

// Returns the material of the particle liquid that filled a pixel's cell in the last step, or air if the cell
// was not wet. In a mixed cell it is the liquid that there was most of.
uint32_t sl_particles_liquid_at(const particles *particles, cell pixel);

// Returns the width in px of an aligned square around a pixel that held no particle liquid, or 0 if the pixel
// is wet. `context` is the particles.
int32_t sl_particles_dry_square(const void *context, cell at);

// Gives what sl_particles_wet_bits does for `count` rows from `first` down.
void sl_particles_read_wet(const particles *particles, cell first, int32_t count, uint64_t *rows);
