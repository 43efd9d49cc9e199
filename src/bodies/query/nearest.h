// Finding the body that is nearest to a point.
#pragma once

#include "bodies/store/bodies.h"

// Returns the slot of the nearest body, among those within `range` px that pass `mask`, or
// NO_SLOT. `ignored` is a slot to pass over, or NO_SLOT. A tie goes to the lower slot. A circle is as far as
// its centre, and a shape as its nearest pixel.
uint32_t sl_bodies_nearest(const bodies *bodies, position center, float range, uint32_t mask,
                           uint32_t ignored);
