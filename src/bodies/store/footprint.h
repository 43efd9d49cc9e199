// A body as the other simulations see it: a mask of pixels, the outline of that mask, a velocity at a point,
// and a force at a point. Nothing outside the bodies needs to know that it is a circle.
#pragma once

#include "bodies/store/bodies.h"

// A pixel is in a layer if its centre lies within the body, once that has been grown or shrunk by a margin.
// Each layer holds all those after it.
typedef enum footprint_layer {
    LAYER_HALO, // 1.5 px out: the pixels that touch it
    // Half a pixel's diagonal out. Powder keeps out of this, so sand that closes around a body does not
    // squeeze it.
    LAYER_SKIN,
    LAYER_EXACT, // liquid and gas keep out of this
    LAYER_CORE,  // 0.25 px in: they are driven out of this, so a body that only trembles moves none of them
    LAYER_PORE,  // 0.55 px in: liquid comes this close where a pebble touches something
    LAYER_PORE_CORE, // 0.75 px in: and there it is driven out of this
    LAYER_DEEP,      // 1 px in: further than a contact lets a body sink into what it rests on
    LAYER_COUNT
} footprint_layer;

// The 64 pixels of one row, in every layer.
typedef struct footprint_row {
    uint64_t layers[LAYER_COUNT];
} footprint_row;

// A body's footprint at some position, which need not be where the body is.
typedef struct footprint {
    const body *body;
    position at;
} footprint;

static inline footprint footprint_of(const body *body)
{
    return (footprint){body, body->at};
}

static inline footprint footprint_moved(const body *body, vec offset)
{
    return (footprint){body, position_add(body->at, offset)};
}

// Holds every layer.
box sl_footprint_bounds(footprint footprint);

// Rasterises the 64 pixels from (x, y) rightward.
footprint_row sl_footprint_row(footprint footprint, int32_t x, int32_t y);

bool sl_footprint_holds(footprint footprint, footprint_layer layer, cell pixel);

// The direction of the shortest way out of the body from a pixel, or away from it.
vec sl_footprint_normal(footprint footprint, cell pixel);

// A straight piece of a body's outline. Its ends are offsets from the body's centre.
typedef struct outline_edge {
    vec from, to;
    vec normal; // pointing out, and as long as the edge
} outline_edge;

enum {
    MAX_OUTLINE_EDGES = 64
};

// Gives a closed outline that has the body's area, edge after edge, and returns the number of edges.
uint32_t sl_body_outline(const body *body, outline_edge edges[MAX_OUTLINE_EDGES]);

// In px^2.
static inline float body_area(const body *body)
{
    return PI * square(body->radius);
}

// In px: how far the body reaches from its centre.
static inline float body_extent(const body *body)
{
    return body->radius;
}

// In px: how far a point is from the nearest part of the body, or 0 if it lies within.
static inline float body_distance(const body *body, position point)
{
    return max_f(vec_length(position_sub(body->at, point)) - body->radius, 0);
}

// The velocity at which the body's surface advances at a point. A circle's spin moves nothing aside.
static inline vec body_surface_velocity(const body *body, cell pixel)
{
    (void)pixel;
    return body->velocity;
}

// True of a small, free body. In two dimensions any bodies that touch are watertight, but a heap of pebbles
// stands for a heap of spheres, so liquid is let through the contacts of these.
bool sl_body_is_pebble(const bodies *bodies, const body *body);

// Adds a force and a torque to the next step of an awake body.
static inline void bodies_add_force(const bodies *bodies, body *body, vec force, float torque)
{
    cold_data *cold = &bodies->cold.at[body->slot];
    cold->force = vec_add(cold->force, force);
    cold->torque += torque;
    body->flags |= BODY_HAS_FORCES;
}
