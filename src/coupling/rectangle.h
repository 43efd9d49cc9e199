// Making particles from a rectangle of pixels, at the game's request.
#pragma once

#include "coupling/coupling.h"

// Both functions stop at the world's particle limit. They then keep what they made, and fail with
// SILT_ERROR_LIMIT. If memory runs out, they change nothing.

// Fills the pixels of `bounds` that are not solid with particles, and gives their number in `added`.
silt_status sl_fill_rectangle(coupling *coupling, box bounds, uint32_t material, vec velocity,
                              uint32_t *added);

// A byte for each pixel of a rectangle. Only the pixels whose byte is not zero are lifted.
typedef struct lift_mask {
    const uint8_t *bytes; // If this is null, every pixel is lifted.
    size_t pitch;
    cell origin; // The pixel that the first byte stands for.
} lift_mask;

// Turns the destructible pixels of `bounds`, except gases, into particles. `lifted` may be null.
silt_status sl_lift_rectangle(coupling *coupling, box bounds, lift_mask mask, vec velocity,
                              silt_tally *lifted);

// Sets the message for a call that reached the particle limit after adding `added`, and returns
// SILT_ERROR_LIMIT.
silt_status sl_fail_particle_limit(const coupling *coupling, uint32_t added);
