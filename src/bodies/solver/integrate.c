// Moving the bodies at the end of a step: a kernel.
#include "bodies/stepper.h"
#include "terrain/empty_box.h"
#include "terrain/read.h"

// A body is still while its centre and its rim are slower than this, in px/s.
static const float STILL_SPEED = 1;
// And, with nothing under it, while its forces cancel to within this share of gravity, as a float's do.
static const float STILL_IMBALANCE = 0.01F;

// What a step does to a body, before the terrain has its say.
typedef struct motion {
    vec move, velocity, acceleration; // the velocity is that of the step's end
    float turn, spin;
} motion;

LANE_FUNCTION motion free_motion(const stepper *stepper, body *body, float seconds)
{
    const drive drive = take_drive(stepper, body);
    const float spin = body->spin + drive.spin_acceleration * seconds;
    body->cached_count = 0;
    return (motion){vec_scale(vec_add_scaled(body->velocity, drive.acceleration, seconds / 2), seconds),
                    vec_add_scaled(body->velocity, drive.acceleration, seconds), drive.acceleration,
                    spin * seconds, spin};
}

LANE_FUNCTION motion solved_motion(const stepper *stepper, body *body, uint32_t index)
{
    const f32x4 velocity = stepper->velocities.at[index], shift = stepper->shifts.at[index];
    const float inverse_radius = 1 / body->radius;
    body->flags &= (uint16_t)~BODY_IN_SOLVER;
    // A stiff spring can fling a body far and stop it again within one step, so its speed does not bound
    // this.
    const float farthest = SILT_MAX_SPEED * stepper->rules.seconds;
    return (motion){vec_clamp((vec){shift[0], shift[1]}, farthest),
                    {velocity[0], velocity[1]},
                    {0, 0},
                    clamp_f(shift[2] * inverse_radius, -farthest, farthest),
                    velocity[2] * inverse_radius};
}

static float longest_side(vec move)
{
    return max_f(fabsf(move.x), fabsf(move.y));
}

// A body in free fall is not still, however weak gravity is, nor is a kinematic one that moves at all.
static bool is_still(const body *body, vec acceleration, const step_rules *rules)
{
    const float seconds = rules->seconds, stride = longest_side(body->moved),
                limit = body->flags & BODY_KINEMATIC ? 0 : STILL_SPEED * seconds;
    return stride <= limit && fabsf(body->spin) * body->radius * seconds <= limit &&
           (stride == 0 || longest_side(acceleration) <= STILL_IMBALANCE * longest_side(rules->gravity));
}

// Near the terrain, the edges or loose pixels.
static void move_carefully(const stepper *stepper, advance_report *report, uint32_t index, vec acceleration,
                           box swept)
{
    const terrain *terrain = stepper->bodies->terrain;
    body *body = &awake_set(stepper)->bodies.at[index];
    const position start = body->at;
    const travel travel = {body->moved, acceleration, stepper->clearances.at[index], &report->hits};
    if (body->flags & BODY_KINEMATIC)
        body->at = position_add(start, body->moved);
    else if (body->flags & BODY_WALKER)
        sl_move_walker(stepper, body, travel);
    else
        sl_move_through_terrain(stepper, body, travel);

    if (terrain->walled) {
        const position corner = pixel_corner((cell){terrain->bounds.x1, terrain->bounds.y1});
        body->at.x = body->at.x < 0 ? 0 : body->at.x > corner.x ? corner.x : body->at.x;
        body->at.y = body->at.y < 0 ? 0 : body->at.y > corner.y ? corner.y : body->at.y;
    } else if (has_left(terrain, body)) {
        (void)ARRAY_PUSH(stepper->bodies->heap, report->leavers, body->slot);
        body->at = start; // so that it stays within the grid, even if it could not be listed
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
    bool drowsy = false;
    report->leavers.count = report->coupled.count = report->hits.count = 0;

    for (uint32_t i = own.first; i < own.end; i++) {
        body *body = &bodies[i];
        motion motion = body->flags & BODY_IN_SOLVER ? solved_motion(stepper, body, i)
                                                     : free_motion(stepper, body, seconds);
        if (longest_side(motion.velocity) + fabsf(motion.spin) > SILT_MAX_SPEED) {
            motion.move = vec_clamp(motion.move, SILT_MAX_SPEED * seconds);
            motion.velocity = vec_clamp(motion.velocity, SILT_MAX_SPEED);
            motion.spin = clamp_f(motion.spin, -SILT_MAX_SPEED, SILT_MAX_SPEED);
        }
        body->velocity = motion.velocity;
        body->spin = motion.spin;
        body->angle = wrap_angle(body->angle + motion.turn);
        body->moved = motion.move;

        const float stride = longest_side(motion.move);
        const box swept = box_around(body->at, body->radius + 2 * stride + 1); // and the next step's way
        const bool clear = terrain_box_is_empty(&empty_box, terrain, swept);
        if (clear)
            body->at = position_add(body->at, motion.move);
        else
            move_carefully(stepper, report, i, motion.acceleration, swept);

        if ((clear && stride > STILL_SPEED * seconds) ||
            !is_still(body, motion.acceleration, &stepper->rules)) {
            body->still_steps = 0;
        } else {
            body->still_steps = (uint8_t)min_u(body->still_steps + 1U, steps_to_sleep);
            drowsy |= body->still_steps == steps_to_sleep;
        }
    }
    report->drowsy = drowsy;
}
