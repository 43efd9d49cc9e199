// Casting a ray or a circle against the pixels of one shape.
#pragma once

#include "bodies/store/bodies.h"

// The path of a cast, as the shape's centre of mass sees it.
typedef struct relative_path {
    silt_point from, move;
    float radius;
    float turned; // radians: how far the shape turns during the cast, to end at the angle that it has now
} relative_path;

// Where a cast met a shape.
typedef struct shape_hit {
    vec center; // of the circle, in the picture
    vec turn;   // of the shape at that moment
    cell pixel;
    bool inside; // the cast began in that pixel, or overlapping it
} shape_hit;

// Returns the fraction of the path at which it first touches the shape, or infinity if it misses.
double sl_cast_shape(const bodies *bodies, const body *shaped, const relative_path *path, shape_hit *hit);

// The surface that was hit, along the world's axes. Both vectors are zero if the cast began inside.
typedef struct shape_surface {
    vec offset; // from the circle's centre to the point that it touches
    vec normal; // outward, and smoothed over stairs of pixels
    uint32_t material;
} shape_surface;

shape_surface sl_shape_hit_surface(const shape *shape, const shape_hit *hit, float radius, vec direction);
