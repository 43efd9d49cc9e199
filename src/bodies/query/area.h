// Finding the bodies that overlap a circle or a rectangle.
#pragma once

#include "bodies/store/bodies.h"

#include <silt/query.h>

// A circle, if `min` and `max` are both its centre. Otherwise a rectangle of whole pixels, whose `radius` is
// 0.
typedef struct query_area {
    silt_point min, max;
    float radius;
    uint32_t mask; // Only bodies whose category shares a bit with this are found.
} query_area;

// Calls `visit` for each body that overlaps the area, except projectiles, until it returns false.
void sl_bodies_visit_area(const bodies *bodies, query_area area, silt_body_visitor *visit, void *context);
