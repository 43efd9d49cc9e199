// The kernel that moves each awake body at the end of a step. The motion comes from the solver, from free
// flight or from an impact, and the terrain may then cut it short.
#include "bodies/integrate.h"

#include "bodies/actors/walkers.h"
#include "bodies/contacts/sweep.h"
#include "bodies/impacts/paths.h"
#include "bodies/solver/lingering.h"
#include "bodies/solver/sleep.h"
#include "terrain/empty_box.h"
#include "terrain/read.h"

enum {
    PREFETCH_DISTANCE = 24 // bodies; far enough ahead to hide a cache miss
};

// In px/s. A body counts as still while both its centre and its rim are slower than this.
static const float STILL_SPEED = 1;
// A body outside the solver is still only if its forces cancel to within this fraction of gravity, as they do
// on a floating body.
static const float STILL_IMBALANCE = 0.01F;

// A slow body in the solver is accelerating if its velocity changes faster than this fraction of gravity,
// which is a slope of 1 in 2,000.
static const float STILL_ACCELERATION = 5e-4F;
// One that turns back more gently than this fraction of gravity is only going up a slope and down again.
static const float ROCKING_ACCELERATION = 2.5e-3F;
// In px/s. Below this speed its changes are the solver's noise.
static const float NOISE_SPEED = 0.005F;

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

// Counts a step toward the sleep of a slow body, whose velocity was `before`. A step in which it gains speed
// does not count. While it accelerates at all, its count stays one short: see solver/sleep.c.
static void count_still_step(const stepper *stepper, body *body, vec before, bool solved)
{
    const step_rules *rules = &stepper->rules;
    const float speed = vec_dot(body->velocity, body->velocity);
    const float change = largest_component(vec_sub(body->velocity, before)),
                fall = largest_component(rules->gravity) * rules->seconds;
    const bool accelerates = solved && !(body->flags & BODY_RESISTED) && speed > square(NOISE_SPEED) &&
                             change > STILL_ACCELERATION * fall;
    const uint32_t full = stepper->steps_to_sleep;
    // One that has long been slow and turns back sharply is rocking in a notch, and may soon sleep.
    if (change > ROCKING_ACCELERATION * fall && solved && body->still_steps + 1U >= full &&
        vec_dot(body->velocity, before) < 0) {
        body->still_steps = (uint8_t)min_u(full + STEPS_BETWEEN_SLEEPS, UINT8_MAX);
        return;
    }
    if (body->still_steps > full) {
        body->still_steps--;
        return;
    }
    const bool gains = accelerates && speed > vec_dot(before, before);
    body->still_steps = (uint8_t)min_u((uint32_t)body->still_steps + !gains, full - accelerates);
}

// Moves a body that is near the terrain, the world's edges or loose pixels.
static void move_near_terrain(const stepper *stepper, advance_report *report, body *body,
                              intended_move intent, box swept)
{
    const terrain *terrain = stepper->bodies->terrain;
    const position start = body->at;
    // The motion of a shape has been swept already.
    if (body->flags & BODY_KINEMATIC || (body->flags & (BODY_SHAPE | BODY_WALKER)) == BODY_SHAPE)
        body->at = position_add(start, body->moved);
    else if (body->flags & BODY_WALKER)
        sl_move_walker(stepper, body, intent);
    else
        sl_move_through_terrain(stepper, body, intent);

    if (terrain->walled) {
        const position min = pixel_corner((cell){terrain->enclosure.x0, terrain->enclosure.y0}),
                       max = pixel_corner((cell){terrain->enclosure.x1, terrain->enclosure.y1});
        body->at.x = body->at.x < min.x ? min.x : body->at.x > max.x ? max.x : body->at.x;
        body->at.y = body->at.y < min.y ? min.y : body->at.y > max.y ? max.y : body->at.y;
    }
    if (is_out_of_bounds(terrain, body)) {
        (void)ARRAY_PUSH(stepper->bodies->heap, report->out_of_bounds, body->slot);
        body->at = start; // keeps it within the grid, in case there was no memory to list it
    }
    body->moved = position_sub(body->at, start);
    if (!(body->flags & BODY_SENSOR) && sl_terrain_may_have(terrain, 1 << MASK_LOOSE, swept))
        (void)ARRAY_PUSH(stepper->bodies->heap, report->coupled, body->slot);
}

// What the bodies of one block share.
typedef struct advance_block {
    const stepper *stepper;
    const terrain *terrain;
    advance_report *report;
    empty_box_cache empty_box;
    float seconds;
} advance_block;

// Gives a body a motion that takes the last `seconds` of the step, in which it has already `travelled` some
// px. Returns true if it is plainly not still.
LANE_FUNCTION bool apply_motion(advance_block *block, body *body, motion motion, const float *clearance,
                                float seconds, float travelled)
{
    if (largest_component(motion.velocity) + fabsf(motion.spin) > SILT_MAX_SPEED) {
        motion.move = vec_clamp(motion.move, SILT_MAX_SPEED * block->seconds);
        motion.velocity = vec_clamp(motion.velocity, SILT_MAX_SPEED);
        motion.spin = clamp_f(motion.spin, -SILT_MAX_SPEED, SILT_MAX_SPEED);
    }
    body->velocity = motion.velocity;
    body->spin = motion.spin;
    body->angle = wrap_angle(body->angle + motion.turn);
    body->moved = motion.move;

    const float distance = largest_component(motion.move) + travelled;
    // The box covers this step's move and a next one of the same length.
    const box swept = box_around(body->at, body->radius + 2 * distance + 1);
    if (terrain_box_is_empty(&block->empty_box, block->terrain, swept)) {
        body->at = position_add(body->at, motion.move);
        return distance > STILL_SPEED * block->seconds;
    }
    move_near_terrain(block->stepper, block->report, body,
                      (intended_move){motion.move, motion.acceleration, seconds, *clearance, travelled,
                                      &block->report->hits},
                      swept);
    return false;
}

// Takes a body from its last impact to the end of the step.
static void advance_struck(advance_block *block, const struck_body *struck)
{
    body *body = struck->original;
    const position start = body->at;
    const float left = 1 - struck->time;
    motion motion = {vec_scale(struck->pace, left), struck->state.velocity, struck->acceleration,
                     struck->turn + struck->turn_pace * left, struck->state.spin};
    // A walker on the ground walks its whole way, since only that follows the ground.
    if (body->flags & BODY_GROUNDED)
        motion.move = vec_add(motion.move, position_sub(struck->state.at, start));
    else
        body->at = struck->state.at;
    body->flags &= (uint16_t)~BODY_STRUCK;
    apply_motion(block, body, motion, &struck->clearance, left * block->seconds,
                 vec_length(position_sub(body->at, start)));
    if (is_out_of_bounds(block->terrain, body))
        body->at = start; // it is listed for removal, but must stay within the grid until then
    body->moved = position_sub(body->at, start);
    body->still_steps = 0;
}

// The short way for the commonest body: one that gravity alone moves, through space that is known to be
// empty. Returns false, and changes nothing, for any other.
LANE_FUNCTION bool fly_freely(body *body, vec gain, float seconds, box empty)
{
    const vec move = vec_scale(vec_add_scaled(body->velocity, gain, 0.5F), seconds);
    const float distance = largest_component(move), turn = body->spin * seconds;
    if (distance <= STILL_SPEED * seconds || distance + fabsf(turn) > SILT_MAX_SPEED / 4 * seconds)
        return false;
    const cell at = position_pixel(body->at);
    const int32_t room =
        min_i(min_i(at.x - empty.x0, empty.x1 - at.x), min_i(at.y - empty.y0, empty.y1 - at.y));
    if ((float)room < body->radius + 2 * distance + 3)
        return false;
    body->at = position_add(body->at, move);
    body->velocity = vec_add(body->velocity, gain);
    body->moved = move;
    if (turn != 0)
        body->angle = wrap_angle(body->angle + turn);
    body->cached_count = body->still_steps = 0;
    return true;
}

// Fetches the motion that the solver or an impact has given to an awake body.
LANE_FUNCTION void prefetch_motion(const stepper *stepper, const body *body, uint32_t index)
{
    if (body->flags & BODY_STRUCK) {
        const struck_body *struck = struck_of(stepper, body);
        __builtin_prefetch(&struck->state);
        __builtin_prefetch(&struck->pace);
    }
    __builtin_prefetch(&stepper->velocities.at[index]);
    __builtin_prefetch(&stepper->position_deltas.at[index]);
}

static void advance_awake(advance_block *block, span own)
{
    const stepper *stepper = block->stepper;
    const uint32_t steps_to_sleep = stepper->steps_to_sleep;
    body *const bodies = awake_set(stepper)->bodies.at;
    const float *clearances = stepper->clearances.at;
    const float seconds = block->seconds;
    const vec gain = vec_scale(stepper->rules.gravity, seconds);
    bool any_can_sleep = false;
    for (uint32_t i = own.first; i < own.end; i++) {
        body *body = &bodies[i];
        if (i + PREFETCH_DISTANCE < own.end && body[PREFETCH_DISTANCE].flags & (BODY_IN_SOLVER | BODY_STRUCK))
            prefetch_motion(stepper, body + PREFETCH_DISTANCE, i + PREFETCH_DISTANCE);
        if (!(body->flags & (BODY_IN_SOLVER | BODY_STRUCK | BODY_HAS_FORCES | BODY_KINEMATIC)) &&
            fly_freely(body, gain, seconds, block->empty_box.known))
            continue;
        const vec before = body->velocity;
        const bool solved = body->flags & BODY_IN_SOLVER;
        motion motion;
        if (solved) {
            motion = solved_motion(stepper, body, i);
            body->flags &= (uint16_t)~BODY_IN_SOLVER;
        } else {
            motion = free_motion(stepper, body);
            clear_forces(stepper, body);
            body->cached_count = 0;
        }
        if (body->flags & BODY_STRUCK) {
            advance_struck(block, struck_of(stepper, body));
        } else if (apply_motion(block, body, motion, &clearances[i], block->seconds, 0)) {
            body->still_steps = 0;
        } else {
            if (is_still(body, motion.acceleration, &stepper->rules))
                count_still_step(stepper, body, before, solved);
            else
                body->still_steps = 0;
            any_can_sleep |= body->still_steps + 1U >= steps_to_sleep;
        }
    }
    for (uint32_t i = own.first; i < own.end && is_sleep_step(&stepper->rules); i++) {
        if (sl_has_lingered(stepper, &bodies[i])) {
            bodies[i].still_steps = (uint8_t)max_u(bodies[i].still_steps, steps_to_sleep);
            any_can_sleep = true;
        }
    }
    block->report->any_can_sleep = any_can_sleep;
}

// The block after those of the awake bodies takes the sleeping bodies that were struck.
void KERNEL(sl_advance_bodies)(void *context, uint32_t index)
{
    const stepper *stepper = context;
    const uint32_t count = awake_set(stepper)->bodies.count, size = set_piece_size(count);
    advance_report *report = &stepper->reports.at[index];
    advance_block block = {.stepper = stepper,
                           .terrain = stepper->bodies->terrain,
                           .report = report,
                           .seconds = stepper->rules.seconds};
    report->out_of_bounds.count = report->coupled.count = report->hits.count = 0;
    report->any_can_sleep = false;
    if (index < divide_up(count, size)) {
        advance_awake(&block, block_span(index, size, count));
        return;
    }
    const impact_state *impacts = &stepper->impacts;
    for (uint32_t i = 0; i < impacts->struck_sleepers.count; i++)
        advance_struck(&block, &whole_world(stepper)->struck.at[impacts->struck_sleepers.at[i]]);
}
