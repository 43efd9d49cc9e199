// Contacts stop nearly every shape at the terrain. They miss one that is struck, crushed or turned hard
// within the step, so each shape's final motion is swept as well.
//
// Where a corner of the shape would get too deep behind an edge of the terrain, or the other way round, the
// end of that leg is pushed out. If a few pushes do not free it, the shape stays at the start of the leg.
#include "bodies/shapes/sweep.h"

#include "bodies/contacts/terrain.h"
#include "bodies/impacts/paths.h"
#include "bodies/shapes/crossing.h"
#include "bodies/shapes/results.h"
#include "bodies/shapes/stances.h"
#include "bodies/shapes/terrain_outline.h"
#include "bodies/solver/solver_body.h"

enum {
    MAX_PUSHES_IN_LEG = 4
};

static const float MAX_JOINTED_SPIN = 240; // rad/s

typedef struct shape_sweep {
    const stepper *stepper;
    band *band;
    const body *body;
    collider shape, ground;
    box covered; // the pixels whose outline `ground` has
    motion motion;
    bool changed, reported;
} shape_sweep;

// Stops the point of the shape that has crossed, or bounces it.
static void stop_point(shape_sweep *sweep, const crossing *crossing, position center)
{
    const stepper *stepper = sweep->stepper;
    const body *body = sweep->body;
    motion *motion = &sweep->motion;
    const float lever = vec_cross(position_sub(crossing->at, center), crossing->normal);
    const float inverse_inertia = body_inverse_inertia(stepper->bodies, body);
    const float closing = -(vec_dot(motion->velocity, crossing->normal) + motion->spin * lever);
    if (closing <= 0)
        return;
    const float response = body->inverse_mass + inverse_inertia * square(lever);
    const float restitution =
        closing > stepper->bounce_threshold ? stepper->bodies->surfaces.at[body->slot].restitution : 0;
    const float impulse = (1 + restitution) * closing / response;
    motion->velocity = vec_add_scaled(motion->velocity, crossing->normal, impulse * body->inverse_mass);
    motion->spin += impulse * inverse_inertia * lever;
    if (sweep->reported || !(body->flags & BODY_REPORTS_HITS))
        return;
    const terrain *terrain = stepper->bodies->terrain;
    const position point =
        position_add(crossing->at, vec_scale(crossing->normal, crossing->excess + SWEEP_DEPTH));
    const uint32_t material =
        terrain_surface(terrain, sl_touched_pixel(terrain, point, vec_scale(crossing->normal, -1)));
    sl_report_hit_at(stepper, &sweep->band->shapes.hits, body, NULL,
                     (impact){crossing->normal, closing, restitution, material}, point, response);
    sweep->reported = true;
}

// Makes sure that the terrain's outline covers a box. False means no memory.
static bool cover(shape_sweep *sweep, box pixels)
{
    const bodies *bodies = sweep->stepper->bodies;
    if (box_contains(sweep->covered, pixels))
        return true;
    sweep->covered = box_is_empty(sweep->covered) ? pixels : box_union(sweep->covered, pixels);
    outline_cache *outlines = sl_workspace_outlines(&sweep->band->shapes, bodies->heap);
    return outlines &&
           sl_terrain_collider(outlines, bodies->terrain, sweep->covered, sweep->body->at, &sweep->ground);
}

// Pushes the second pose out of the terrain. Returns false if that fails.
static bool take_leg(shape_sweep *sweep, pose ends[2])
{
    for (int pushes = 0; pushes <= MAX_PUSHES_IN_LEG; pushes++) {
        if (!cover(sweep, box_union(pose_bounds(&ends[0]), pose_bounds(&ends[1]))))
            return false;
        const leg moving = {&sweep->shape, {ends[0], ends[1]}},
                  still = {&sweep->ground, {sweep->ground.pose, sweep->ground.pose}};
        const crossing first = sl_first_crossing(&moving, &still, SWEEP_DEPTH);
        if (first.time > 1)
            return true;
        sweep->changed = true;
        stop_point(sweep, &first, ends[1].at);
        ends[1].at = position_add(ends[1].at, vec_scale(first.normal, first.excess));
    }
    return false;
}

static void sweep_shape(shape_sweep *sweep)
{
    const body *body = sweep->body;
    motion *motion = &sweep->motion;
    const int32_t legs = sl_leg_count(motion->turn, body->radius);
    pose ends[2] = {sweep->shape.pose, sweep->shape.pose};
    int32_t taken = 0;
    for (; taken < legs; taken++) {
        ends[1].at = position_add(ends[0].at, vec_scale(motion->move, 1 / (float)legs));
        ends[1].turn = vec_from_angle(body->angle + motion->turn * (float)(taken + 1) / (float)legs);
        if (!take_leg(sweep, ends))
            break;
        ends[0] = ends[1];
    }
    sweep->changed |= taken < legs;
    motion->move = position_sub(ends[0].at, body->at);
    motion->turn *= (float)taken / (float)legs;
}

// Slowing one link of a whipping chain would part it from the next, so joints may turn a shape far faster.
static float max_spin_of(const bodies *bodies, const body *body)
{
    if (!(body->flags & BODY_SHAPE))
        return SILT_MAX_SPEED;
    return bodies->components.joints.count > 0 && bodies->cold.at[body->slot].joints ? MAX_JOINTED_SPIN
                                                                                     : MAX_SHAPE_SPIN;
}

void sl_store_motion(const stepper *stepper, body *body, uint32_t index, motion motion)
{
    if (!(body->flags & BODY_IN_SOLVER)) {
        clear_forces(stepper, body);
        body->flags |= BODY_IN_SOLVER;
        body->cached_count = 0;
    }
    const float radius = body_rim_radius(stepper->bodies, body);
    const float max_spin = max_spin_of(stepper->bodies, body),
                spin = clamp_f(motion.spin, -max_spin, max_spin);
    stepper->velocities.at[index] =
        (f32x4){motion.velocity.x, motion.velocity.y, spin * radius, body->inverse_mass};
    stepper->position_deltas.at[index] = (f32x4){motion.move.x, motion.move.y, motion.turn * radius, 0};
}

// False if the motion is too short to take the shape into the terrain. A walker on the ground follows it
// instead: see actors/walkers.c.
static bool needs_sweep(const stepper *stepper, const body *body, uint32_t index, const motion *motion)
{
    const float distance = vec_length(motion->move);
    if (is_clear_of_terrain(stepper, index, body->radius + distance) ||
        distance + fabsf(motion->turn) * body->radius < stepper->stances.at[index].terrain_room ||
        (body->flags & BODY_GROUNDED &&
         !leaves_ground(motion->velocity, motion->move, stepper->rules.seconds)))
        return false;
    const box path = box_union(box_around(body->at, body->radius),
                               box_around(position_add(body->at, motion->move), body->radius));
    return sl_terrain_may_have(stepper->bodies->terrain, 1 << MASK_SOLID, path);
}

bool sl_sweep_shape(const stepper *stepper, band *band, uint32_t index)
{
    body *body = &awake_set(stepper)->bodies.at[index];
    const float seconds = stepper->rules.seconds, max_spin = max_spin_of(stepper->bodies, body),
                max_turn = max_spin * seconds;
    motion motion = planned_motion(stepper, body);
    bool changed = fabsf(motion.spin) > max_spin || fabsf(motion.turn) > max_turn;
    motion.turn = clamp_f(motion.turn, -max_turn, max_turn);
    motion.move = vec_clamp(motion.move, SILT_MAX_SPEED * seconds);
    if (needs_sweep(stepper, body, index, &motion)) {
        shape_sweep sweep = {.stepper = stepper, .band = band, .body = body, .motion = motion};
        set_collider(&sweep.shape, stepper, body);
        sweep_shape(&sweep);
        motion = sweep.motion;
        changed |= sweep.changed;
    }
    if (changed)
        sl_store_motion(stepper, body, index, motion);
    return changed;
}

void sl_sweep_shapes(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const body_set *awake = awake_set(stepper);
    band *band = &stepper->bands.at[block];
    band->shapes.hits.count = 0;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++) {
        const column *column = &awake->columns.at[stepper->column_order.at[i]];
        for (uint32_t index = column[0].first; index < column[1].first; index++) {
            const uint32_t flags = awake->bodies.at[index].flags;
            if (flags & BODY_SHAPE)
                note_search(stepper, index);
            if ((flags & (BODY_SHAPE | BODY_KINEMATIC)) == BODY_SHAPE)
                sl_sweep_shape(stepper, band, index);
        }
    }
}
