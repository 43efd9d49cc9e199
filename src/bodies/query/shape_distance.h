// Distances from a shape's pixels, and overlaps with them. Each pixel counts as a whole square.
#pragma once

#include "bodies/shapes/pose.h"

// A point on the boundary of a shape's pixels, or within them.
typedef struct shape_point {
    vec at;     // in the picture
    cell pixel; // the one that it belongs to
    float distance;
} shape_point;

// Finds the point of a shape that is nearest to a point of its picture, if it is at most `reach` px away.
bool sl_shape_nearest(const shape *shape, vec point, float reach, shape_point *nearest);

// Returns the outward normal of the smooth outline near a point of the picture. Only edges that face the same
// way as `side` count, which tells the two sides of a thin plank apart.
vec sl_shape_smooth_normal(const shape *shape, vec point, vec side);

// These three are false if the two only touch.
bool sl_shape_overlaps_circle(const pose *pose, position center, float radius);
bool sl_shape_overlaps_box(const pose *pose, box pixels);
bool sl_shapes_overlap(const pose *a, const pose *b);

// Where two bodies are closest, or overlap most deeply.
typedef struct separation {
    position point; // midway between their surfaces
    vec normal;     // from the first to the second
    float gap;      // in px; negative if they overlap
} separation;

// Measures two bodies, of which at least one is a shape. False if their gap is over `max_gap` px.
bool sl_shape_separation(const bodies *bodies, const body *a, const body *b, float max_gap,
                         separation *found);
