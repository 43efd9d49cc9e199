// Contacts stop nearly every shape at the terrain. They miss one that is struck, crushed or turned hard
// within the step, so each shape's final motion is swept as well.
//
// The motion is cut into legs that turn so little that corners move in straight lines. Where a corner of the
// shape would get too deep behind an edge of the terrain, or the other way round, the end of the leg is
// pushed out. If a few pushes do not free it, the shape stays at the start of that leg.
#include "bodies/shapes/sweep.h"

#include "bodies/contacts/terrain.h"
#include "bodies/impacts/paths.h"
#include "bodies/shapes/results.h"
#include "bodies/shapes/terrain_outline.h"
#include "bodies/solver/solver_body.h"

enum {
    MAX_PUSHES_IN_LEG = 4,
    MAX_LEGS = 64
};

static const float MAX_JOINTED_SPIN = 240; // rad/s

// The rest are in px.
static const float ALLOWED_DEPTH = 0.4F; // more than contacts allow, and less than half of the thinnest wall
static const float CAUGHT_DEPTH = 0.9F;  // a corner that starts this deep is still kept from going deeper
static const float MAX_BULGE = 0.1F;     // by which a corner's arc may leave its chord
static const float ROUNDING = 0.002F;

// A corner that gets too deep. The vectors are along the world's axes.
typedef struct crossing {
    float time;   // the fraction of the leg; over 1 if there is none
    float excess; // px by which it ends too deep
    vec normal;   // out of the terrain
    position at;
} crossing;

// How far a corner's path may be beyond an end of an edge, and still cross it.
static float end_slack(const edge_block *block, int32_t lane, int end)
{
    return block->square[end] >> lane & 1 ? -ALLOWED_DEPTH : ALLOWED_DEPTH;
}

// Keeps the earliest crossing of a path with a block's edges, in their frame.
static bool cross_block(const edge_block *block, const corner *start, vec end, crossing *first)
{
    const edge_offsets from = offsets_from(block, start->at), to = offsets_from(block, end);
    const f32x8 limit = min8(from.out, splat(-ALLOWED_DEPTH));
    const i32x8 in_front =
        less(splat(0), from.out) | (less(splat(-CAUGHT_DEPTH), from.out) & faces_corner(block, start));
    bool found = false;
    EACH_BIT (lane, lane_bits(in_front & less(to.out, limit - ROUNDING))) {
        const float time = (from.out[lane] - limit[lane]) / (from.out[lane] - to.out[lane]);
        const float along = from.along[lane] + time * (to.along[lane] - from.along[lane]);
        if (time >= first->time || along < -end_slack(block, lane, 0) ||
            along > block->length[lane] + end_slack(block, lane, 1))
            continue;
        *first = (crossing){time, limit[lane] - to.out[lane] + ROUNDING, block_normal(block, lane), {0, 0}};
        found = true;
    }
    return found;
}

// Sweeps the corners of one collider through the edges of another. Each has a pose at both ends of the leg.
static void cross_corners(const collider *corners, const pose corner_poses[2], const collider *edges,
                          const pose edge_poses[2], crossing *first)
{
    const transform before = transform_between(&corner_poses[0], &edge_poses[0]);
    const transform after = transform_between(&corner_poses[1], &edge_poses[1]);
    for (const edge_block *own = corners->blocks; own < corners->blocks + corners->block_count; own++) {
        EACH_BIT (lane, own->convex[0]) {
            const corner start = transform_corner(before, own, lane);
            const vec end = transform_point(after, block_corner(own, lane));
            const vec min = vec_offset(vec_min(start.at, end), -1),
                      max = vec_offset(vec_max(start.at, end), 1);
            for (const edge_block *block = edges->blocks; block < edges->blocks + edges->block_count;
                 block++) {
                if (!block_meets(block, min, max) || !cross_block(block, &start, end, first))
                    continue;
                first->normal =
                    vec_scale(vec_rotate(first->normal, edge_poses[1].turn), edges->terrain ? 1 : -1);
                first->at = local_to_world(&corner_poses[1], block_corner(own, lane));
            }
        }
    }
}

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
        position_add(crossing->at, vec_scale(crossing->normal, crossing->excess + ALLOWED_DEPTH));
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
static bool take_leg(shape_sweep *sweep, pose leg[2])
{
    for (int pushes = 0; pushes <= MAX_PUSHES_IN_LEG; pushes++) {
        if (!cover(sweep, box_union(pose_bounds(&leg[0]), pose_bounds(&leg[1]))))
            return false;
        const pose still[2] = {sweep->ground.pose, sweep->ground.pose};
        crossing first = {.time = INFINITY};
        cross_corners(&sweep->shape, leg, &sweep->ground, still, &first);
        cross_corners(&sweep->ground, still, &sweep->shape, leg, &first);
        if (first.time > 1)
            return true;
        sweep->changed = true;
        stop_point(sweep, &first, leg[1].at);
        leg[1].at = position_add(leg[1].at, vec_scale(first.normal, first.excess));
    }
    return false;
}

static void sweep_shape(shape_sweep *sweep)
{
    const body *body = sweep->body;
    motion *motion = &sweep->motion;
    const int32_t legs =
        min_i(1 + (int32_t)(fabsf(motion->turn) * sqrtf(body->radius / (8 * MAX_BULGE))), MAX_LEGS);
    pose leg[2] = {sweep->shape.pose, sweep->shape.pose};
    int32_t taken = 0;
    for (; taken < legs; taken++) {
        leg[1].at = position_add(leg[0].at, vec_scale(motion->move, 1 / (float)legs));
        leg[1].turn = vec_from_angle(body->angle + motion->turn * (float)(taken + 1) / (float)legs);
        if (!take_leg(sweep, leg))
            break;
        leg[0] = leg[1];
    }
    sweep->changed |= taken < legs;
    motion->move = position_sub(leg[0].at, body->at);
    motion->turn *= (float)taken / (float)legs;
}

// Slowing one link of a whipping chain would part it from the next, so joints may turn a shape far faster.
static float max_spin_of(const bodies *bodies, const body *body)
{
    return bodies->components.joints.count > 0 && bodies->cold.at[body->slot].joints ? MAX_JOINTED_SPIN
                                                                                     : MAX_SHAPE_SPIN;
}

// Hands a corrected motion on as if the solver had found it.
static void store_motion(const stepper *stepper, body *body, uint32_t index, motion motion)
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

static void correct_motion(const stepper *stepper, band *band, uint32_t index)
{
    body *body = &awake_set(stepper)->bodies.at[index];
    const float seconds = stepper->rules.seconds, max_spin = max_spin_of(stepper->bodies, body),
                max_turn = max_spin * seconds;
    shape_sweep sweep = {.stepper = stepper, .band = band, .body = body};
    motion *motion = &sweep.motion;
    *motion = body->flags & BODY_IN_SOLVER ? solved_motion(stepper, body, index) : free_motion(stepper, body);
    sweep.changed = fabsf(motion->spin) > max_spin || fabsf(motion->turn) > max_turn;
    motion->turn = clamp_f(motion->turn, -max_turn, max_turn);
    motion->move = vec_clamp(motion->move, SILT_MAX_SPEED * seconds);
    const terrain *terrain = stepper->bodies->terrain;
    const box path = box_union(box_around(body->at, body->radius),
                               box_around(position_add(body->at, motion->move), body->radius));
    // A walker on the ground follows it instead: see actors/walkers.c.
    const bool walks = body->flags & BODY_GROUNDED && !leaves_ground(motion->velocity, motion->move, seconds);
    if (!walks && sl_terrain_may_have(terrain, 1 << MASK_SOLID, path)) {
        sweep.shape = collider_of(stepper->bodies, body, seconds);
        if (sweep.shape.pose.shape)
            sweep_shape(&sweep);
    }
    if (sweep.changed)
        store_motion(stepper, body, index, *motion);
}

void sl_sweep_shapes(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const body_set *awake = awake_set(stepper);
    band *band = &stepper->bands.at[block];
    band->shapes.hits.count = 0;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++) {
        const column *column = &awake->columns.at[stepper->column_order.at[i]];
        for (uint32_t index = column[0].first; index < column[1].first; index++)
            if ((awake->bodies.at[index].flags & (BODY_SHAPE | BODY_KINEMATIC)) == BODY_SHAPE)
                correct_motion(stepper, band, index);
    }
}
