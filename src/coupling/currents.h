// What moving particle liquid does to the pixels around it, as the last step's pressure grid shows it.
//
// Pixel liquid is a wall to particles, so it must be lifted before a wave reaches it. A deep current draws on
// the liquid upstream, where the surface begins to sink long before anything is fast. That liquid is lifted,
// and kept from settling, a few depths ahead of the current. So the front runs at the speed of the wave.
//
// These functions only read, so workers may call them.
#pragma once

#include "coupling/selection.h"

// The pixels of a block of the pressure grid.
box sl_block_pixels(const particles *particles, const cached_pressure *block);

// Selects the pixel liquid that a block's particles strike, draw on, sink into or lie under.
void sl_select_disturbed_liquid(const coupling *coupling, const cached_pressure *block, selection *liquid);

// Selects the grains of powder that a block's particles wash away in this step.
void sl_select_eroded_grains(const coupling *coupling, const cached_pressure *block, selection *grains);

// The velocity at which a grain that is washed away starts. `context` is the coupling.
vec sl_eroded_grain_velocity(const void *context, position at);

// True if a deep current draws on the liquid at a pixel.
bool sl_is_drawn_on(const particles *particles, cell at);

// True if the liquid at a pixel is fast enough to carry powder.
bool sl_carries_powder(const particles *particles, cell at);
