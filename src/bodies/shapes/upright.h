// The geometry of a walker that is a shape. It stays upright, so its pixels line up with the terrain's.
#pragma once

#include "bodies/shapes/narrow_phase.h"
#include "terrain/clearance.h"

// In px: how far a walker of any kind reaches below its centre, and to its wider side.
float sl_walker_foot(const bodies *bodies, const body *body);
float sl_walker_half_width(const bodies *bodies, const body *body);

// Does for a shape what sl_terrain_vertical_clearance does for a circle. The shape is made `slop` px narrower
// on each side.
vertical_clearance sl_upright_clearance(const terrain *terrain, const shape *shape, position center,
                                        float slop, float reach);

// Replaces a grounded walker's points on the terrain with a level floor and upright walls, so that the solver
// decides only how far it goes sideways.
void sl_square_upright_touch(const bodies *bodies, const body *body, touch *touch);
