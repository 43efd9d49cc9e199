// The footprint of a shape, which is that of the polygons of its outline. footprint.h says what each function
// does.
#pragma once

#include "bodies/footprint/layers.h"

footprint sl_polygon_footprint(const bodies *bodies, const body *body);
footprint_row sl_polygon_row(const footprint *polygon, int32_t x, int32_t y);
float sl_polygon_reach(const pose *pose, vec direction);
uint32_t sl_polygon_ring(const pose *pose, uint32_t *cursor, outline_edge edges[MAX_OUTLINE_EDGES]);

// The way from a shape's outline to a point.
typedef struct outline_distance {
    float distance; // px, and negative inside
    vec normal;     // pointing out
} outline_distance;

// The point and the result are in the shape's local frame.
outline_distance sl_nearest_on_outline(const shape *shape, vec point);
