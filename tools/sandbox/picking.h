// Finding the body under the pointer, and following a point of it as it moves.
#pragma once

#include "util.h"

// A point of a body. For a circle it is always the centre.
typedef struct body_point {
    silt_body body;
    silt_vec in_picture; // of a shape; this stays valid when the shape loses other pixels
} body_point;

// Picks the body whose edge is nearest to `position`. The body is null if none is within `range` px.
body_point pick_body(const silt_world *world, silt_point position, float range);

// Returns the offset of the point from its body's centre, in the frame that turns with the body.
silt_vec body_point_offset(const silt_world *world, body_point point);
