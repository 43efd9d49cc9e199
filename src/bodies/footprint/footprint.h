// A body as the other simulations see it: a mask of pixels, the outline of that mask, a velocity at a point,
// and a force at a point. Nothing outside the bodies needs to know whether it is a circle or a shape.
#pragma once

#include "bodies/footprint/circle.h"
#include "bodies/footprint/polygon.h"
#include "bodies/footprint/polygon_rows.h"

// A body where it is. The mask of a shape also holds its wake, which is what it has just passed over, so a
// wall of 1 px lets nothing through.
static inline footprint footprint_of(const bodies *bodies, const body *body)
{
    if (body->flags & BODY_SHAPE)
        return sl_polygon_footprint(bodies, body);
    return (footprint){.body = body, .pose.at = body->at, .moved = body->moved};
}

// A body that has been put where it is, and so has come from nowhere.
static inline footprint footprint_placed(const bodies *bodies, const body *body)
{
    const footprint moving = footprint_of(bodies, body);
    return (footprint){.body = body, .pose = moving.pose, .turned = {1, 0}, .rasterize = moving.rasterize};
}

static inline footprint footprint_moved(const footprint *from, vec offset)
{
    footprint moved = *from;
    moved.pose.at = position_add(from->pose.at, offset);
    moved.cache = NULL;
    return moved;
}

// Gives a footprint a cache, which pays if many rows or pixels will be asked for. It must outlast the
// footprint.
static inline void footprint_use_cache(footprint *footprint, row_cache *cache)
{
    cache->filled = 0;
    footprint->cache = cache;
}

// The same body a step ago.
static inline footprint footprint_before(const footprint *now)
{
    footprint before = footprint_moved(now, vec_scale(now->moved, -1));
    before.pose.turn = vec_unrotate(now->pose.turn, now->turned);
    return before;
}

// Holds every layer.
static inline box footprint_bounds(const footprint *footprint)
{
    return footprint->pose.shape ? box_grow(pose_bounds(&footprint->pose), (int32_t)footprint->sweep + 2)
                                 : box_around(footprint->pose.at, footprint->body->radius + HALO_MARGIN);
}

static inline box body_bounds(const bodies *bodies, const body *body)
{
    const footprint footprint = footprint_of(bodies, body);
    return footprint_bounds(&footprint);
}

// Rasterises the 64 pixels from (x, y) rightward. The layers after `last` may be left empty.
LANE_FUNCTION footprint_row footprint_row_at(const footprint *footprint, footprint_layer last, int32_t x,
                                             int32_t y)
{
    return footprint->pose.shape ? sl_polygon_row(footprint, x, y) : circle_row(footprint, last, x, y);
}

// The same for one layer.
static inline uint64_t footprint_bits(const footprint *footprint, footprint_layer layer, int32_t x, int32_t y)
{
    return footprint->pose.shape ? sl_polygon_row(footprint, x, y).layers[layer]
                                 : circle_bits(footprint, layer, x, y);
}

static inline bool footprint_holds(const footprint *footprint, footprint_layer layer, cell pixel)
{
    return footprint->pose.shape
               ? footprint_bits(footprint, layer, pixel.x & -TILE, pixel.y) >> (pixel.x & (TILE - 1)) & 1
               : circle_holds(footprint, layer, pixel);
}

// The direction of the shortest way out of the body from a pixel, or away from it.
static inline vec footprint_normal(const footprint *footprint, cell pixel)
{
    const pose *pose = &footprint->pose;
    if (!pose->shape)
        return vec_unit_or(position_sub(pixel_center(pixel), pose->at), (vec){0, -1});
    return vec_rotate(sl_nearest_on_outline(pose->shape, world_to_local(pose, pixel_center(pixel))).normal,
                      pose->turn);
}

// In px: how far the body reaches from its centre along a direction of unit length.
static inline float footprint_reach(const footprint *footprint, vec direction)
{
    return footprint->pose.shape ? sl_polygon_reach(&footprint->pose, direction) : footprint->body->radius;
}

// In px: how wide the body is along a direction of unit length.
static inline float footprint_width(const footprint *footprint, vec direction)
{
    return footprint_reach(footprint, direction) + footprint_reach(footprint, vec_scale(direction, -1));
}

// Gives the next closed ring of the outline, edge after edge, and returns the number of edges, or 0 after the
// last ring. `cursor` starts at 0. The rings together have the body's area.
static inline uint32_t footprint_ring(const footprint *footprint, uint32_t *cursor,
                                      outline_edge edges[MAX_OUTLINE_EDGES])
{
    if (footprint->pose.shape)
        return sl_polygon_ring(&footprint->pose, cursor, edges);
    return (*cursor)++ == 0 ? sl_circle_ring(footprint->body->radius, edges) : 0;
}

// In px^2.
static inline float footprint_area(const footprint *footprint)
{
    return footprint->pose.shape ? (float)footprint->pose.shape->pixel_count
                                 : PI * square(footprint->body->radius);
}

// In px: no part of the body is further from its centre.
static inline float body_extent(const body *body)
{
    return body->radius;
}

// In px: how far a point is from the circle that holds the body, or 0 if it lies within.
static inline float body_distance(const body *body, position point)
{
    return max_f(vec_length(position_sub(body->at, point)) - body->radius, 0);
}

// False for a circle, whose spin moves nothing aside, and which no pressure can turn.
static inline bool body_has_corners(const body *body)
{
    return body->flags & BODY_SHAPE;
}

// The velocity at which the body's surface advances at a pixel.
static inline vec body_surface_velocity(const body *body, cell pixel)
{
    return body_has_corners(body) ? body_velocity_at(body, position_sub(pixel_center(pixel), body->at))
                                  : body->velocity;
}

#define MAX_PEBBLE_RADIUS 10.0F // px

// True of a small, free circle. In two dimensions any bodies that touch are watertight, but a heap of pebbles
// stands for a heap of spheres, so liquid is let through the contacts of these.
static inline bool body_is_pebble(const bodies *bodies, const body *body)
{
    return body->radius <= MAX_PEBBLE_RADIUS && body->inverse_mass > 0 && !body_has_corners(body) &&
           (bodies->components.joints.count == 0 || !bodies->cold.at[body->slot].joints);
}

// Adds a force and a torque to the next step of an awake body.
static inline void bodies_add_force(const bodies *bodies, body *body, vec force, float torque)
{
    cold_data *cold = &bodies->cold.at[body->slot];
    cold->force = vec_add(cold->force, force);
    cold->torque += torque;
    body->flags |= BODY_HAS_FORCES;
}
