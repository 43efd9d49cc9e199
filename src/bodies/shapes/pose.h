// Transforms between the world and the pixels of a shape.
//
// There are three frames. The world's has positions. The picture's numbers the shape's pixels. The body's
// local frame turns with the picture but starts at the centre of mass, and holds the outline and the offsets
// of joints.
#pragma once

#include "bodies/store/bodies.h"

// `turn` is the cosine and the sine of an angle.
static inline vec vec_rotate(vec a, vec turn)
{
    return (vec){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

static inline vec vec_unrotate(vec a, vec turn)
{
    return (vec){a.x * turn.x + a.y * turn.y, a.y * turn.x - a.x * turn.y};
}

// Positive if `b` points clockwise of `a` on screen.
static inline float vec_cross(vec a, vec b)
{
    return a.x * b.y - a.y * b.x;
}

// A shape at some place in the world.
typedef struct pose {
    const shape *shape;
    position at; // of the centre of mass
    vec turn;
} pose;

// The body must have BODY_SHAPE.
static inline pose pose_of(const bodies *bodies, const body *body)
{
    return (pose){bodies->shapes.entries.at[body->slot].shape, body->at, vec_from_angle(body->angle)};
}

static inline vec world_to_local(const pose *pose, position at)
{
    return vec_unrotate(position_sub(at, pose->at), pose->turn);
}

static inline position local_to_world(const pose *pose, vec local)
{
    return position_add(pose->at, vec_rotate(local, pose->turn));
}

static inline vec world_to_picture(const pose *pose, position at)
{
    return vec_add(world_to_local(pose, at), pose->shape->mass.center);
}

static inline position picture_to_world(const pose *pose, vec point)
{
    return local_to_world(pose, vec_sub(point, pose->shape->mass.center));
}

// Returns the pixel of the picture that holds a point of the local frame.
static inline cell local_to_pixel(const shape *shape, vec local)
{
    return (cell){floor_i(local.x + shape->mass.center.x), floor_i(local.y + shape->mass.center.y)};
}

static inline bool pose_covers(const pose *pose, position at)
{
    return shape_has(pose->shape, local_to_pixel(pose->shape, world_to_local(pose, at)));
}

// Returns a box of the world's pixels that holds the shape. For a long one it is far tighter than its radius.
static inline box pose_bounds(const pose *pose)
{
    const box own = pose->shape->bounds;
    const vec half = {(float)(own.x1 - own.x0) / 2, (float)(own.y1 - own.y0) / 2};
    const cell middle =
        position_pixel(picture_to_world(pose, (vec){(float)own.x0 + half.x, (float)own.y0 + half.y}));
    const float cosine = fabsf(pose->turn.x), sine = fabsf(pose->turn.y);
    const int32_t across = (int32_t)(half.x * cosine + half.y * sine) + 1;
    const int32_t down = (int32_t)(half.x * sine + half.y * cosine) + 1;
    return box_intersect(
        (box){middle.x - across, middle.y - down, middle.x + across + 1, middle.y + down + 1},
        box_around(pose->at, pose->shape->radius));
}

// The velocity of the point of any body that is `arm` px from its centre, along the world's axes.
static inline vec body_velocity_at(const body *body, vec arm)
{
    return vec_add_scaled(body->velocity, vec_perp(arm), body->spin);
}
