// Moving the bodies at the end of a step: a kernel.
#include "bodies/stepper.h"
#include "terrain/collide.h"

// A body is still while its centre and its rim are slower than this, in px/s.
static const float STILL_SPEED = 1;

// Gives the body its velocity at the step's end, and returns how far it goes.
static vec fly(const stepper *stepper, body *body, vec *acceleration)
{
    const float seconds = stepper->rules.seconds;
    const drive drive = take_drive(stepper, body);
    const vec move = vec_scale(vec_add_scaled(body->velocity, drive.acceleration, seconds / 2), seconds);
    *acceleration = drive.acceleration;
    body->velocity = vec_add_scaled(body->velocity, drive.acceleration, seconds);
    body->spin += drive.spin_acceleration * seconds;
    body->angle += body->spin * seconds;
    body->memory_count = 0;
    return move;
}

static vec leave_solver(const stepper *stepper, body *body, uint32_t index)
{
    const f32x4 velocity = stepper->velocities.at[index], shift = stepper->shifts.at[index];
    const float inverse_radius = 1 / body->radius;
    body->flags &= (uint16_t)~BODY_IN_SOLVER;
    body->velocity = (vec){velocity[0], velocity[1]};
    body->spin = velocity[2] * inverse_radius;
    body->angle += shift[2] * inverse_radius;
    return (vec){shift[0], shift[1]};
}

// Near the terrain, the edges or loose pixels.
static void move_carefully(const stepper *stepper, advance_report *report, uint32_t index, vec acceleration,
                           box swept)
{
    const terrain *terrain = stepper->bodies->terrain;
    body *body = &awake_set(stepper)->bodies.at[index];
    const position start = body->at;
    if (body->flags & BODY_KINEMATIC)
        body->at = position_add(start, body->moved);
    else
        sl_move_through_terrain(stepper, body, body->moved, acceleration, stepper->clearances.at[index]);

    if (terrain->walled) {
        const position corner = pixel_corner((cell){terrain->bounds.x1, terrain->bounds.y1});
        body->at.x = body->at.x < 0 ? 0 : body->at.x > corner.x ? corner.x : body->at.x;
        body->at.y = body->at.y < 0 ? 0 : body->at.y > corner.y ? corner.y : body->at.y;
    } else if (box_is_empty(box_intersect(terrain->bounds, box_around(body->at, body->radius)))) {
        (void)ARRAY_PUSH(stepper->bodies->heap, report->leavers, body->slot);
        body->at = start; // so that it stays within the grid, even if it could not be listed
    }
    body->moved = position_sub(body->at, start);
    if (sl_terrain_may_have(terrain, 1 << MASK_LOOSE, swept))
        (void)ARRAY_PUSH(stepper->bodies->heap, report->stirrers, body->slot);
}

void KERNEL(sl_advance_bodies)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const body_set *set = awake_set(stepper);
    const terrain *terrain = stepper->bodies->terrain;
    advance_report *report = &stepper->reports.at[block];
    const span own = block_span(block, set_piece_size(set->bodies.count), set->bodies.count);
    const float seconds = stepper->rules.seconds;
    clearing clearing = {0};
    uint8_t stillest = 0;
    report->leavers.count = report->stirrers.count = 0;

    for (uint32_t i = own.first; i < own.end; i++) {
        body *body = &set->bodies.at[i];
        vec acceleration = {0, 0};
        body->moved =
            body->flags & BODY_IN_SOLVER ? leave_solver(stepper, body, i) : fly(stepper, body, &acceleration);
        float stride = max_f(fabsf(body->moved.x), fabsf(body->moved.y));
        if (!(stride + fabsf(body->spin) * seconds < SILT_MAX_SPEED * seconds / 4)) {
            body->moved = vec_clamp(body->moved, SILT_MAX_SPEED * seconds);
            body->velocity = vec_clamp(body->velocity, SILT_MAX_SPEED);
            body->spin = clamp_f(body->spin, -SILT_MAX_SPEED, SILT_MAX_SPEED);
            stride = max_f(fabsf(body->moved.x), fabsf(body->moved.y));
        }
        body->angle = wrap_angle(body->angle);

        const box swept = box_around(body->at, body->radius + stride + 1);
        if (clearing_holds(&clearing, terrain, swept)) {
            body->at = position_add(body->at, body->moved);
        } else {
            move_carefully(stepper, report, i, acceleration, swept);
            stride = max_f(fabsf(body->moved.x), fabsf(body->moved.y));
        }

        // A body in free fall is not still, however weak gravity is, nor is a kinematic one that moves at
        // all.
        const float limit = body->flags & BODY_KINEMATIC ? 0 : STILL_SPEED * seconds;
        const bool falling = (acceleration.x != 0 || acceleration.y != 0) && stride > 0;
        const bool still = max_f(stride, fabsf(body->spin) * body->radius * seconds) <= limit && !falling;
        body->still_steps = still ? (uint8_t)min_u(body->still_steps + 1U, stepper->steps_to_sleep) : 0;
        stillest = (uint8_t)max_u(stillest, body->still_steps);
    }
    report->drowsy = stillest == stepper->steps_to_sleep;
}
