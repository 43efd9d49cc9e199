// One side of a collision that involves a shape: a shape, a circle, or the terrain around a shape.
#pragma once

#include "bodies/shapes/edge_blocks.h"
#include "bodies/shapes/pose.h"
#include "terrain/read.h"

// In rad/s. Contacts treat a step's turn as a straight move, which fails for a shape that spins faster.
#define MAX_SHAPE_SPIN 30.0F

typedef struct collider {
    pose pose;              // its shape is null for a circle and for the terrain
    const terrain *terrain; // null for a body
    const edge_block *blocks;
    uint32_t block_count;
    float radius;
    vec move;    // px: how far its velocity takes it in this step
    float swing; // radians: how far its spin does
} collider;

// `shape` is null for a circle, whose `turn` must be (1, 0).
static inline void place_collider(collider *collider, const body *body, const shape *shape, vec turn,
                                  float seconds)
{
    collider->pose.shape = shape;
    collider->pose.at = body->at;
    collider->pose.turn = turn;
    collider->terrain = NULL;
    collider->blocks = shape ? shape->blocks : NULL;
    collider->block_count = shape ? edge_block_count(shape->edge_count) : 0;
    collider->radius = body->radius;
    collider->move = vec_scale(body->velocity, seconds);
    collider->swing = shape ? clamp_f(body->spin, -MAX_SHAPE_SPIN, MAX_SHAPE_SPIN) * seconds : 0;
}

static inline collider collider_of(const bodies *bodies, const body *body, float seconds)
{
    const pose pose =
        body->flags & BODY_SHAPE ? pose_of(bodies, body) : (struct pose){NULL, body->at, {1, 0}};
    collider made;
    place_collider(&made, body, pose.shape, pose.turn, seconds);
    return made;
}

static inline bool collider_is_circle(const collider *collider)
{
    return !collider->pose.shape && !collider->terrain;
}

// True if a shape or the terrain has a pixel at a point of its local frame.
static inline bool collider_covers(const collider *collider, vec local)
{
    if (collider->terrain)
        return terrain_has(collider->terrain, MASK_SOLID,
                           position_pixel(position_add(collider->pose.at, local)));
    return shape_has(collider->pose.shape, local_to_pixel(collider->pose.shape, local));
}

// The transform from one collider's local frame to another's.
typedef struct transform {
    vec origin, turn;
} transform;

static inline transform transform_between(const pose *from, const pose *to)
{
    return (transform){world_to_local(to, from->at), vec_unrotate(from->turn, to->turn)};
}

static inline vec transform_point(transform transform, vec point)
{
    return vec_add(transform.origin, vec_rotate(point, transform.turn));
}

static inline corner transform_corner(transform transform, const edge_block *block, int32_t lane)
{
    return (corner){transform_point(transform, block_corner(block, lane)),
                    {vec_rotate(vec_perp(block_normal(block, lane)), transform.turn),
                     vec_rotate(vec_perp(vec_scale(block_normal_before(block, lane), -1)), transform.turn)},
                    0};
}

// Returns a box of pixels that holds a shape throughout its move and its swing, with a margin.
static inline box swept_bounds(const collider *collider, float margin)
{
    const float swing = min_f(fabsf(collider->swing), 1) * collider->radius;
    const box turning = box_intersect(box_grow(pose_bounds(&collider->pose), (int32_t)swing + 1),
                                      box_around(collider->pose.at, collider->radius));
    const vec low = vec_min(collider->move, (vec){0, 0}), high = vec_max(collider->move, (vec){0, 0});
    return box_grow((box){turning.x0 + floor_i(low.x), turning.y0 + floor_i(low.y),
                          turning.x1 - floor_i(-high.x), turning.y1 - floor_i(-high.y)},
                    (int32_t)margin);
}
