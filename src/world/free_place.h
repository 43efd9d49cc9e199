// Finding the nearest place where a circle fits.
#pragma once

#include "world/world.h"

// Searches the places that are a whole number of px from `start` along each axis, up to `range` px away, for
// one where a circle overlaps no solid pixel and no body that passes `mask`. Returns false if there is none.
// `offset` gets the nearest such place relative to `start`, or zero. A tie goes up, and then left.
bool sl_world_find_free_place(const silt_world *world, position start, float radius, float range,
                              uint32_t mask, cell *offset);
