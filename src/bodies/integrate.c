// The kernel that moves each awake body at the end of a step. The motion comes from the solver, from free
// flight or from an impact, and the terrain may then cut it short.
#include "bodies/integrate.h"

#include "base/prefetch.h"
#include "bodies/actors/walkers.h"
#include "bodies/contacts/sweep.h"
#include "bodies/impacts/paths.h"
#include "bodies/solver/lingering.h"
#include "bodies/solver/sleep.h"
#include "bodies/store/body_lanes.h"
#include "bodies/store/sort.h"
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
    const bool touches = *clearance < body->radius && travelled == 0;
    if (!touches && terrain_box_is_empty(&block->empty_box, block->terrain, swept)) {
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

static void advance_alone(advance_block *block, body *body, uint32_t index)
{
    const stepper *stepper = block->stepper;
    const vec before = body->velocity;
    const bool solved = body->flags & BODY_IN_SOLVER;
    motion motion;
    if (solved) {
        motion = solved_motion(stepper, body, index);
        body->flags &= (uint16_t)~BODY_IN_SOLVER;
    } else {
        motion = free_motion(stepper, body);
        clear_forces(stepper, body);
        body->cached_count = 0;
    }
    if (body->flags & BODY_STRUCK) {
        advance_struck(block, struck_of(stepper, body));
    } else if (apply_motion(block, body, motion, &stepper->clearances.at[index], block->seconds, 0)) {
        body->still_steps = 0;
    } else {
        if (is_still(body, motion.acceleration, &stepper->rules))
            count_still_step(stepper, body, before, solved);
        else
            body->still_steps = 0;
        block->report->any_can_sleep |= body->still_steps + 1U >= stepper->steps_to_sleep;
    }
}

// Most bodies are circles in open space that only gravity and the solver move. They are advanced eight at
// once, with the results that advance_alone would give.

typedef struct motion_lanes {
    vec8 move, velocity;
    f32x8 turn, spin;
} motion_lanes;

LANE_FUNCTION f32x8 largest_components(vec8 a)
{
    return max8(abs8(a.x), abs8(a.y));
}

// `state` has the velocities and the spins of the eight bodies from `first` on.
LANE_FUNCTION motion_lanes motions_of(const stepper *stepper, uint32_t first, quad state, f32x8 radius,
                                      i32x8 solved)
{
    const float seconds = stepper->rules.seconds;
    const vec gain = vec_scale(stepper->rules.gravity, seconds);
    const motion_lanes free = {{(state.x + gain.x / 2) * seconds, (state.y + gain.y / 2) * seconds},
                               {state.x + gain.x, state.y + gain.y},
                               state.z * seconds,
                               state.z};
    if (!lane_bits(solved))
        return free;
    const quad velocity = load_quad(&stepper->velocities.at[first]),
               delta = load_quad(&stepper->position_deltas.at[first]);
    const f32x8 inverse_radius = 1 / radius;
    return (motion_lanes){
        {choose(solved, delta.x, free.move.x), choose(solved, delta.y, free.move.y)},
        {choose(solved, velocity.x, free.velocity.x), choose(solved, velocity.y, free.velocity.y)},
        choose(solved, only(solved, delta.z) * inverse_radius, free.turn),
        choose(solved, only(solved, velocity.z) * inverse_radius, free.spin)};
}

// Returns the lanes whose centres have no solid or loose pixel within `reach` px, by what is known already.
LANE_FUNCTION i32x8 known_to_be_clear(const advance_block *block, uint32_t first, quad place, f32x8 reach)
{
    const box known = block->empty_box.known;
    const f32x8 across = min8(to_float((i32x8)place.y - known.x0), to_float(known.x1 - (i32x8)place.y)),
                down = min8(to_float((i32x8)place.w - known.y0), to_float(known.y1 - (i32x8)place.w));
    // Only the pair search gives a clearance that is larger than the contact margin, and it has seen no loose
    // pixel there either.
    return less(reach, max8(min8(across, down) - 2, load8(&block->stepper->clearances.at[first])));
}

// Does what count_still_step does, for bodies in the solver. Returns their new counts.
LANE_FUNCTION i32x8 count_still_steps(const stepper *stepper, i32x8 counts, vec8 before, vec8 after)
{
    const float fall = largest_component(stepper->rules.gravity) * stepper->rules.seconds;
    const int32_t full = stepper->steps_to_sleep;
    const f32x8 speed = dot8(after, after),
                change = largest_components((vec8){after.x - before.x, after.y - before.y});
    const i32x8 accelerates =
        less(splat(square(NOISE_SPEED)), speed) & less(splat(STILL_ACCELERATION * fall), change);
    const i32x8 rocks = less(splat(ROCKING_ACCELERATION * fall), change) & less_i(splat_i(full - 2), counts) &
                        less(dot8(after, before), splat(0));
    const i32x8 gains = accelerates & less(dot8(before, before), speed);
    const i32x8 raised = counts + (~gains & 1), limit = full - (accelerates & 1);
    return choose_i(rocks, splat_i(min_i(full + STEPS_BETWEEN_SLEEPS, UINT8_MAX)),
                    choose_i(less_i(splat_i(full), counts), counts - 1,
                             choose_i(less_i(raised, limit), raised, limit) & UINT8_MAX));
}

// Advances those that it can of the eight bodies from `first` on. Returns a bit for each of the others.
LANE_FUNCTION uint32_t advance_together(const advance_block *block, body *bodies, uint32_t first)
{
    const stepper *stepper = block->stepper;
    const float still_move = STILL_SPEED * block->seconds;
    quad size = load_body_quad(bodies, offsetof(body, radius));
    const i32x8 counts = (i32x8)load_body_quad(bodies, offsetof(body, slot)).w, flags = counts >> FLAGS_SHIFT;
    i32x8 plain =
        is_zero_i(flags & (BODY_STRUCK | BODY_HAS_FORCES | BODY_KINEMATIC | BODY_SHAPE | BODY_RESISTED));
    if (!lane_bits(plain))
        return UINT8_MAX;
    const i32x8 solved = ~is_zero_i(flags & BODY_IN_SOLVER);
    const quad state = load_body_quad(bodies, offsetof(body, velocity));
    quad place = load_body_quad(bodies, offsetof(body, at));
    const motion_lanes motion = motions_of(stepper, first, state, size.x, solved);
    const f32x8 distance = largest_components(motion.move), angle = state.w + motion.turn;
    const i32x8 slow = ~less(splat(still_move), distance);
    plain &= (solved | ~slow) & less(abs8(angle), splat(PI)) &
             less(largest_components(motion.velocity) + abs8(motion.spin) +
                      (distance + abs8(motion.turn)) / block->seconds,
                  splat(SILT_MAX_SPEED)) &
             known_to_be_clear(block, first, place, size.x + 2 * distance + 1);

    add_to_coordinate(&place.y, &place.x, only(plain, motion.move.x));
    add_to_coordinate(&place.w, &place.z, only(plain, motion.move.y));
    store_body_quad(bodies, offsetof(body, at), place);
    store_body_quad(bodies, offsetof(body, velocity),
                    (quad){choose(plain, motion.velocity.x, state.x),
                           choose(plain, motion.velocity.y, state.y), choose(plain, motion.spin, state.z),
                           choose(plain, angle, state.w)});
    size.z = choose(plain, motion.move.x, size.z);
    size.w = choose(plain, motion.move.y, size.w);
    store_body_quad(bodies, offsetof(body, radius), size);

    const i32x8 still = plain & slow & ~less(splat(still_move), abs8(motion.spin) * size.x * block->seconds);
    i32x8 still_steps = splat_i(0);
    if (lane_bits(plain & slow)) {
        still_steps = still & count_still_steps(stepper, counts >> STILL_STEPS_SHIFT & UINT8_MAX,
                                                (vec8){state.x, state.y}, motion.velocity);
        block->report->any_can_sleep |=
            lane_bits(plain & slow & less_i(splat_i(stepper->steps_to_sleep - 2), still_steps)) != 0;
    }
    const i32x8 kept = counts & ((solved & UINT8_MAX) | (int32_t)(~(uint32_t)BODY_IN_SOLVER << FLAGS_SHIFT));
    const i32x8 updated = choose_i(plain, kept | still_steps << STILL_STEPS_SHIFT, counts);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        memcpy((char *)&bodies[lane] + offsetof(body, cached_count), &(int32_t){updated[lane]},
               sizeof(int32_t));
    return lane_bits(~plain);
}

static void advance_awake(advance_block *block, span own)
{
    const stepper *stepper = block->stepper;
    body *const bodies = awake_set(stepper)->bodies.at;
    uint16_t struck[LARGEST_PIECE];
    uint32_t struck_count = 0, first = own.first;
    for (; first + LANES <= own.end; first += LANES) {
        prefetch_run_beyond(&bodies[first], PREFETCH_DISTANCE * sizeof(body), LANES * sizeof(body));
        const uint32_t others = advance_together(block, &bodies[first], first);
        // Struck bodies wait until their records have been fetched.
        EACH_BIT (lane, others) {
            body *body = &bodies[first + (uint32_t)lane];
            if (body->flags & BODY_STRUCK) {
                prefetch_run_beyond(struck_of(stepper, body), 0, offsetof(struck_body, entered));
                struck[struck_count++] = (uint16_t)(first + (uint32_t)lane - own.first);
            } else {
                advance_alone(block, body, first + (uint32_t)lane);
            }
        }
    }
    for (; first < own.end; first++)
        advance_alone(block, &bodies[first], first);
    for (uint32_t i = 0; i < struck_count; i++)
        advance_alone(block, &bodies[own.first + struck[i]], own.first + struck[i]);
    for (uint32_t i = own.first; i < own.end && is_sleep_step(&stepper->rules); i++) {
        if (sl_has_lingered(stepper, &bodies[i])) {
            bodies[i].still_steps = (uint8_t)max_u(bodies[i].still_steps, stepper->steps_to_sleep);
            block->report->any_can_sleep = true;
        }
    }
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
        sl_set_presort(awake_set(stepper), index);
        return;
    }
    const impact_state *impacts = &stepper->impacts;
    for (uint32_t i = 0; i < impacts->struck_sleepers.count; i++)
        advance_struck(&block, &whole_world(stepper)->struck.at[impacts->struck_sleepers.at[i]]);
}
