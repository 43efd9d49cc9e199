// Routes, which kinematic bodies follow from point to point.
#pragma once

#include "bodies/store/bodies.h"

// Makes room for more routes and points, on bodies whose slots are below `slots`. False means no memory.
bool sl_routes_reserve(bodies *bodies, uint32_t routes, size_t points, uint32_t slots);

// Replaces the route of the body in `wanted.slot`. A route of no points removes it. If `points` is null, the
// caller fills them in. Returns false if memory runs out.
bool sl_route_set(bodies *bodies, route wanted, const silt_point *points);
void sl_route_remove(bodies *bodies, uint32_t slot);

// Keeps a body that has reached its target from being stopped in the next step, as it otherwise would be.
void sl_route_remove_if_arrived(bodies *bodies, uint32_t slot);

// Sets the velocity of each awake body that has a route. It runs before contacts are found.
void sl_follow_routes(struct stepper *stepper);
