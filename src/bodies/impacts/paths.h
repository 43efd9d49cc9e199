// The motion that each body is set to make in this step, once the solver has run.
#pragma once

#include "bodies/solver/solver_body.h"

// The motion of a body in one step, before it is swept against the terrain.
typedef struct motion {
    vec move, velocity, acceleration; // the velocity is that of the step's end
    float turn, spin;
} motion;

// The parabola of an awake body that is not in the solver.
LANE_FUNCTION motion free_motion(const stepper *stepper, const body *body)
{
    const float seconds = stepper->rules.seconds;
    const body_forces forces = forces_on(stepper, body);
    const float spin = forces.spin + forces.angular * seconds;
    return (motion){vec_scale(vec_add_scaled(forces.velocity, forces.linear, seconds / 2), seconds),
                    vec_add_scaled(forces.velocity, forces.linear, seconds), forces.linear, spin * seconds,
                    spin};
}

LANE_FUNCTION motion solved_motion(const stepper *stepper, const body *body, uint32_t index)
{
    const f32x4 velocity = stepper->velocities.at[index], delta = stepper->position_deltas.at[index];
    const float inverse_radius = 1 / awake_rim_radius(stepper, body, index);
    // A stiff spring can fling a body far and stop it again within one step, so limiting the velocity does
    // not limit the displacement.
    const float farthest = SILT_MAX_SPEED * stepper->rules.seconds;
    return (motion){vec_clamp(linear_part(delta), farthest),
                    linear_part(velocity),
                    {0, 0},
                    clamp_f(rim_part(delta) * inverse_radius, -farthest, farthest),
                    rim_part(velocity) * inverse_radius};
}

// Returns a body's index in the awake set, or NO_SLOT if it is in another set.
static inline uint32_t awake_index(const stepper *stepper, const body *body)
{
    const body_set *awake = awake_set(stepper);
    const uintptr_t index = ((uintptr_t)body - (uintptr_t)awake->bodies.at) / sizeof *body;
    return index < awake->bodies.count ? (uint32_t)index : NO_SLOT;
}

// The motion of a body of any set, if nothing strikes it.
LANE_FUNCTION motion planned_motion(const stepper *stepper, const body *body)
{
    const uint32_t index = awake_index(stepper, body);
    if (index == NO_SLOT)
        return (motion){.turn = 0};
    return body->flags & BODY_IN_SOLVER ? solved_motion(stepper, body, index) : free_motion(stepper, body);
}

static inline strip *whole_world(const stepper *stepper)
{
    return &stepper->impacts.strips.at[WHOLE_WORLD];
}

static inline struck_body *struck_at(const stepper *stepper, struck_link link)
{
    return &stepper->impacts.strips.at[link.strip].struck.at[link.index];
}

// The body must be marked BODY_STRUCK.
static inline struck_body *struck_of(const stepper *stepper, const body *body)
{
    return struck_at(stepper, body->struck);
}

static inline uint32_t revision_of(const stepper *stepper, const body *body)
{
    return body->flags & BODY_STRUCK ? struck_of(stepper, body)->revision : 0;
}

LANE_FUNCTION path path_of(const stepper *stepper, const body *body)
{
    if (body->flags & BODY_STRUCK) {
        const struck_body *struck = struck_of(stepper, body);
        return (path){struck->state.at, struck->pace, struck->time};
    }
    return (path){body->at,
                  vec_clamp(planned_motion(stepper, body).move, SILT_MAX_SPEED * stepper->rules.seconds), 0};
}

static inline position path_at(path path, float time)
{
    return position_add(path.from, vec_scale(path.pace, time - path.time));
}

// Returns into how many legs the rest of a path must be cut, so that none is longer than `length` px.
static inline int32_t path_leg_count(path path, float length)
{
    return 1 + (int32_t)(max_f(fabsf(path.pace.x), fabsf(path.pace.y)) * (1 - path.time) / length);
}

// Returns the pixels that a circle covers on one of those legs.
static inline box path_leg_box(path path, float radius, int32_t leg, int32_t leg_count)
{
    const float duration = (1 - path.time) / (float)leg_count;
    return box_union(box_around(path_at(path, path.time + duration * (float)leg), radius),
                     box_around(path_at(path, path.time + duration * (float)(leg + 1)), radius));
}

// Returns half the width of an awake body's column, in px. Within that of its start it is found from there.
static inline float half_column(const stepper *stepper, const body *body)
{
    const body_set *awake = awake_set(stepper);
    uint32_t level = 0;
    while (awake->levels[level].largest < body->radius)
        level++;
    return (float)awake->levels[level].width / 2;
}

// A body strays if it ends up further than this, in px, from where the pair search expected it. An overlap
// that a smaller error hides is no deeper than those that the solver leaves.
static inline float stray_distance(float radius)
{
    return CONTACT_MARGIN / 2 + radius / 8;
}

// Returns how far from its start a body with this extent can reach without straying.
static inline float true_extent(const stepper *stepper, float extent)
{
    return extent + CONTACT_MARGIN / 2 + stray_distance(extent) + stepper->free_fall;
}
