// Routes, which kinematic bodies follow from point to point.
#pragma once

#include "bodies/store/bodies.h"

// Replaces the route of the body in `wanted.slot`. A route of no points removes it. If `points` is null, the
// caller fills them in. Returns false if memory runs out.
bool sl_route_set(bodies *bodies, route wanted, const silt_point *points);
void sl_route_remove(bodies *bodies, uint32_t slot);

// Sets the velocity of each awake body that has a route. It runs before contacts are found.
void sl_follow_routes(const struct stepper *stepper);
