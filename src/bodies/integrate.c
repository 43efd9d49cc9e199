// The kernel that moves each awake body at the end of a step. The motion comes from the solver or from free
// flight, and the terrain may then cut it short.
#include "bodies/integrate.h"

#include "bodies/actors/walkers.h"
#include "bodies/contacts/sweep.h"
#include "bodies/solver/solver_body.h"
#include "terrain/empty_box.h"
#include "terrain/read.h"

// In px/s. A body counts as still while both its centre and its rim are slower than this.
static const float STILL_SPEED = 1;
// A body outside the solver is still only if its forces cancel to within this fraction of gravity, as they do
// on a floating body.
static const float STILL_IMBALANCE = 0.01F;

// The motion of a body in one step, before it is swept against the terrain.
typedef struct motion {
    vec move, velocity, acceleration; // the velocity is that of the step's end
    float turn, spin;
} motion;

LANE_FUNCTION motion free_motion(const stepper *stepper, body *body, float seconds)
{
    const body_acceleration external = consume_forces(stepper, body);
    const float spin = body->spin + external.angular * seconds;
    body->cached_count = 0;
    return (motion){vec_scale(vec_add_scaled(body->velocity, external.linear, seconds / 2), seconds),
                    vec_add_scaled(body->velocity, external.linear, seconds), external.linear, spin * seconds,
                    spin};
}

LANE_FUNCTION motion solved_motion(const stepper *stepper, body *body, uint32_t index)
{
    const f32x4 velocity = stepper->velocities.at[index], delta = stepper->position_deltas.at[index];
    const float inverse_radius = 1 / body->radius;
    body->flags &= (uint16_t)~BODY_IN_SOLVER;
    // A stiff spring can fling a body far and stop it again within one step, so limiting the velocity does
    // not limit the displacement.
    const float farthest = SILT_MAX_SPEED * stepper->rules.seconds;
    return (motion){vec_clamp(linear_part(delta), farthest),
                    linear_part(velocity),
                    {0, 0},
                    clamp_f(rim_part(delta) * inverse_radius, -farthest, farthest),
                    rim_part(velocity) * inverse_radius};
}

static float largest_component(vec move)
{
    return max_f(fabsf(move.x), fabsf(move.y));
}

// A body in free fall is not still, however weak gravity is, nor is a kinematic one that moves at all.
static bool is_still(const body *body, vec acceleration, const step_rules *rules)
{
    const float seconds = rules->seconds, distance = largest_component(body->moved),
                limit = body->flags & BODY_KINEMATIC ? 0 : STILL_SPEED * seconds;
    return distance <= limit && fabsf(body->spin) * body->radius * seconds <= limit &&
           (distance == 0 ||
            largest_component(acceleration) <= STILL_IMBALANCE * largest_component(rules->gravity));
}

// Moves a body that is near the terrain, the world's edges or loose pixels.
static void move_near_terrain(const stepper *stepper, advance_report *report, uint32_t index,
                              vec acceleration, box swept)
{
    const terrain *terrain = stepper->bodies->terrain;
    body *body = &awake_set(stepper)->bodies.at[index];
    const position start = body->at;
    const intended_move intent = {body->moved, acceleration, stepper->clearances.at[index], &report->hits};
    if (body->flags & BODY_KINEMATIC)
        body->at = position_add(start, body->moved);
    else if (body->flags & BODY_WALKER)
        sl_move_walker(stepper, body, intent);
    else
        sl_move_through_terrain(stepper, body, intent);

    if (terrain->walled) {
        const position corner = pixel_corner((cell){terrain->bounds.x1, terrain->bounds.y1});
        body->at.x = body->at.x < 0 ? 0 : body->at.x > corner.x ? corner.x : body->at.x;
        body->at.y = body->at.y < 0 ? 0 : body->at.y > corner.y ? corner.y : body->at.y;
    } else if (is_out_of_bounds(terrain, body)) {
        (void)ARRAY_PUSH(stepper->bodies->heap, report->out_of_bounds, body->slot);
        body->at = start; // keeps it within the grid, in case there was no memory to list it
    }
    body->moved = position_sub(body->at, start);
    if (!(body->flags & BODY_SENSOR) && sl_terrain_may_have(terrain, 1 << MASK_LOOSE, swept))
        (void)ARRAY_PUSH(stepper->bodies->heap, report->coupled, body->slot);
}

void KERNEL(sl_advance_bodies)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const body_set *set = awake_set(stepper);
    const terrain *terrain = stepper->bodies->terrain;
    advance_report *report = &stepper->reports.at[block];
    const span own = block_span(block, set_piece_size(set->bodies.count), set->bodies.count);
    const float seconds = stepper->rules.seconds;
    const uint32_t steps_to_sleep = stepper->steps_to_sleep;
    body *const bodies = set->bodies.at;
    empty_box_cache empty_box = {0};
    bool any_can_sleep = false;
    report->out_of_bounds.count = report->coupled.count = report->hits.count = 0;

    for (uint32_t i = own.first; i < own.end; i++) {
        body *body = &bodies[i];
        motion motion = body->flags & BODY_IN_SOLVER ? solved_motion(stepper, body, i)
                                                     : free_motion(stepper, body, seconds);
        if (largest_component(motion.velocity) + fabsf(motion.spin) > SILT_MAX_SPEED) {
            motion.move = vec_clamp(motion.move, SILT_MAX_SPEED * seconds);
            motion.velocity = vec_clamp(motion.velocity, SILT_MAX_SPEED);
            motion.spin = clamp_f(motion.spin, -SILT_MAX_SPEED, SILT_MAX_SPEED);
        }
        body->velocity = motion.velocity;
        body->spin = motion.spin;
        body->angle = wrap_angle(body->angle + motion.turn);
        body->moved = motion.move;

        const float distance = largest_component(motion.move);
        // The box covers this step's move and a next one of the same length.
        const box swept = box_around(body->at, body->radius + 2 * distance + 1);
        const bool clear = terrain_box_is_empty(&empty_box, terrain, swept);
        if (clear)
            body->at = position_add(body->at, motion.move);
        else
            move_near_terrain(stepper, report, i, motion.acceleration, swept);

        if ((clear && distance > STILL_SPEED * seconds) ||
            !is_still(body, motion.acceleration, &stepper->rules)) {
            body->still_steps = 0;
        } else {
            body->still_steps = (uint8_t)min_u(body->still_steps + 1U, steps_to_sleep);
            any_can_sleep |= body->still_steps == steps_to_sleep;
        }
    }
    report->any_can_sleep = any_can_sleep;
}
