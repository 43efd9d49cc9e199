// Where two bodies would cross, one of them follows the other rigidly from the moment that they meet. Both
// keep their velocities, so the next step's contact passes the blow on, and no momentum is lost.
//
// The pool finds the few strays that cross anything. One thread then corrects those, in a fixed order.
#include "bodies/shapes/pair_sweep.h"

#include "bodies/query/overlap.h"
#include "bodies/shapes/crossing.h"
#include "bodies/shapes/partners.h"
#include "bodies/shapes/stances.h"
#include "bodies/shapes/sweep.h"

enum {
    MAX_ROUNDS = 16 // over the strays; a blow goes through about this many thin shapes in a row
};

// In px. A body that ends nearer than this to where it was expected cannot have crossed the thinnest shape.
static const float STRAY_DISTANCE = 0.75F;

// In px. A shape this thin is swept whenever it moves further than the second in a step.
static const float THIN = 2, CREEP_DISTANCE = 0.02F;

static const float DEPTH_PER_THICKNESS = 0.4F;

// Of two bodies the firmer leads, and the heavier if both are free. An awake body's is in the stepper's
// `colors`.
typedef enum firmness {
    FREE,
    FOLLOWING, // it follows a dynamic body
    STOPPED,   // by the terrain or an immovable body, at once or through others
    IMMOVABLE
} firmness;

static float largest_part(vec move)
{
    return max_f(fabsf(move.x), fabsf(move.y));
}

// Only the turning of a shape moves its outline.
static float rim_travel(const body *body, float turn)
{
    return body->flags & BODY_SHAPE ? fabsf(turn) * body->radius : 0;
}

static void note_stray(const stepper *stepper, band *band, uint32_t index)
{
    const body *body = &awake_set(stepper)->bodies.at[index];
    const float seconds = stepper->rules.seconds;
    const vec expected = vec_scale(body->velocity, seconds);
    band->shapes.longest_move = max_f(band->shapes.longest_move, largest_part(expected));
    const bool thin = body->flags & BODY_SHAPE && stepper->stances.at[index].shape->thickness <= THIN;
    if (!(thin || body->flags & (BODY_IN_SOLVER | BODY_HAS_FORCES)) || body->flags & BODY_SENSOR)
        return;
    const motion motion = planned_motion(stepper, body);
    const float error =
        largest_part(vec_sub(motion.move, expected)) + rim_travel(body, motion.turn - body->spin * seconds);
    band->shapes.longest_move = max_f(band->shapes.longest_move, largest_part(motion.move));
    // No other body would find one that comes from further than it tracks.
    const float travel = largest_part(motion.move) + rim_travel(body, motion.turn);
    if (error > STRAY_DISTANCE || travel > (thin ? CREEP_DISTANCE : LONGEST_TRACKED_MOVE))
        (void)ARRAY_PUSH(stepper->bodies->heap, band->shapes.strays, index);
}

void sl_list_strays(const stepper *stepper, band *band)
{
    band->shapes.strays.count = 0;
    band->shapes.longest_move = 0;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++) {
        const column *column = &awake_set(stepper)->columns.at[stepper->column_order.at[i]];
        for (uint32_t index = column[0].first; index < column[1].first; index++)
            note_stray(stepper, band, index);
    }
}

// Finding

typedef struct mover {
    const body *body;
    motion motion;
} mover;

typedef struct crossing_search {
    const stepper *stepper;
    mover own;
    const body *first; // that it crosses, or null
    float time;        // the fraction of the step at which it does
} crossing_search;

static float thickness_of(const bodies *bodies, const body *body)
{
    return body->flags & BODY_SHAPE ? bodies_shape(bodies, body->slot)->thickness : 2 * body->radius;
}

static pose pose_at(const mover *mover, const shape *shape, float time)
{
    const body *body = mover->body;
    return (pose){shape, position_add(body->at, vec_scale(mover->motion.move, time)),
                  vec_from_angle(body->angle + mover->motion.turn * time)};
}

// Returns the fraction of the step at which two bodies cross by more than `depth` px, or over 1.
static float time_of_crossing(const stepper *stepper, const mover *movers[2], float depth)
{
    collider colliders[2];
    leg legs[2];
    int32_t count = 1;
    for (int i = 0; i < 2; i++) {
        set_collider(&colliders[i], stepper, movers[i]->body);
        legs[i] = (leg){&colliders[i], {colliders[i].pose, colliders[i].pose}};
        if (colliders[i].pose.shape)
            count = max_i(count, sl_leg_count(movers[i]->motion.turn,
                                              movers[0]->body->radius + movers[1]->body->radius));
    }
    for (int32_t taken = 0; taken < count; taken++) {
        for (int i = 0; i < 2; i++) {
            legs[i].poses[0] = legs[i].poses[1];
            legs[i].poses[1] = pose_at(movers[i], colliders[i].pose.shape, (float)(taken + 1) / (float)count);
        }
        const crossing found = sl_first_crossing(&legs[0], &legs[1], depth);
        if (found.time <= 1)
            return ((float)taken + found.time) / (float)count;
    }
    return INFINITY;
}

static bool try_body(void *context, const body *other)
{
    crossing_search *search = context;
    const bodies *bodies = search->stepper->bodies;
    const body *own = search->own.body;
    if (other == own || !((own->flags | other->flags) & BODY_SHAPE))
        return true;
    const mover second = {other, planned_motion(search->stepper, other)};
    const vec move = vec_sub(second.motion.move, search->own.motion.move);
    if (!sl_comes_near(position_sub(other->at, own->at), move, own->radius + other->radius))
        return true;
    // Contacts undo an overlap of up to half the thickness, but one of thin shapes may build up over several
    // steps.
    const float thickness = min_f(thickness_of(bodies, own), thickness_of(bodies, other));
    const float travel =
        vec_length(move) + rim_travel(own, search->own.motion.turn) + rim_travel(other, second.motion.turn);
    if (travel < (thickness > THIN ? thickness / 2 : CREEP_DISTANCE) || !sl_can_collide(bodies, own, other))
        return true;
    const float time = time_of_crossing(search->stepper, (const mover *[2]){&search->own, &second},
                                        thickness * DEPTH_PER_THICKNESS);
    if (time < search->time || (search->first && time == search->time && other->slot < search->first->slot)) {
        search->first = other;
        search->time = time;
    }
    return true;
}

static crossing_search find_crossing(const stepper *stepper, uint32_t index, float others_move)
{
    const body *body = &awake_set(stepper)->bodies.at[index];
    crossing_search search = {stepper, {body, planned_motion(stepper, body)}, NULL, INFINITY};
    const float reach = body->radius + min_f(others_move, LONGEST_TRACKED_MOVE);
    const box path = box_union(box_around(body->at, reach),
                               box_around(position_add(body->at, search.own.motion.move), reach));
    sl_bodies_visit(stepper->bodies, path, try_body, &search);
    return search;
}

typedef struct pair_sweep {
    const stepper *stepper;
    float longest_move;
    index_array *listed; // the strays that cross, and the bodies that have been corrected since
} pair_sweep;

static void keep_crossing_strays(void *context, uint32_t block)
{
    const pair_sweep *sweep = context;
    index_array *strays = &sweep->stepper->bands.at[block].shapes.strays;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < strays->count; i++) {
        const crossing_search search = find_crossing(sweep->stepper, strays->at[i], sweep->longest_move);
        if (search.first || largest_part(search.own.motion.move) > LONGEST_TRACKED_MOVE)
            strays->at[kept++] = strays->at[i];
    }
    strays->count = kept;
}

// Correcting

static firmness firmness_of(const stepper *stepper, const body *body)
{
    const uint32_t index = awake_index(stepper, body);
    return index == NO_SLOT || body->inverse_mass == 0 ? IMMOVABLE : (firmness)stepper->colors.at[index];
}

// `leader` is null if the body simply stays where it is at that time.
static void follow(pair_sweep *sweep, mover follower, const mover *leader, float time, firmness firmness)
{
    const stepper *stepper = sweep->stepper;
    const uint32_t index = awake_index(stepper, follower.body);
    body *body = &awake_set(stepper)->bodies.at[index];
    if (stepper->colors.at[index] == FREE && !ARRAY_PUSH(stepper->bodies->heap, *sweep->listed, index))
        return;
    motion motion = follower.motion;
    motion.move = vec_scale(motion.move, time);
    motion.turn *= time;
    if (leader) {
        const float turn = leader->body->flags & BODY_SHAPE ? leader->motion.turn * (1 - time) : 0;
        const vec arm = vec_add_scaled(vec_add(position_sub(body->at, leader->body->at), motion.move),
                                       leader->motion.move, -time);
        motion.move = vec_add(vec_add_scaled(motion.move, leader->motion.move, 1 - time),
                              vec_sub(vec_rotate(arm, vec_from_angle(turn)), arm));
        motion.turn += body->flags & BODY_WALKER ? 0 : turn;
    }
    sl_store_motion(stepper, body, index, motion);
    if (body->flags & BODY_SHAPE && sl_sweep_shape(stepper, &stepper->bands.at[0], index))
        firmness = STOPPED;
    stepper->colors.at[index] = firmness;
    sweep->longest_move = max_f(sweep->longest_move, largest_part(motion.move));
}

// Returns false if the body crosses no other.
static bool correct_stray(pair_sweep *sweep, uint32_t index)
{
    const stepper *stepper = sweep->stepper;
    const crossing_search search = find_crossing(stepper, index, sweep->longest_move);
    if (!search.first)
        return false;
    const mover movers[2] = {search.own, {search.first, planned_motion(stepper, search.first)}};
    const firmness own = firmness_of(stepper, movers[0].body), other = firmness_of(stepper, movers[1].body);
    if (own == other && own != FREE) {
        // Two that nothing can move are a kinematic body and a sleeper, which the next step wakes.
        for (int i = 0; i < 2 && own != IMMOVABLE; i++)
            follow(sweep, movers[i], NULL, search.time, STOPPED);
        return own != IMMOVABLE;
    }
    const int leader =
        own != other ? other > own : movers[1].body->inverse_mass < movers[0].body->inverse_mass;
    follow(sweep, movers[!leader], &movers[leader], search.time,
           max_u(own, other) >= STOPPED ? STOPPED : FOLLOWING);
    return true;
}

void sl_sweep_pairs(stepper *stepper)
{
    pair_sweep sweep = {.stepper = stepper, .listed = &stepper->listed};
    bool any = false;
    for (uint32_t i = 0; i < stepper->bands.count; i++) {
        sweep.longest_move = max_f(sweep.longest_move, stepper->bands.at[i].shapes.longest_move);
        any |= stepper->bands.at[i].shapes.strays.count > 0;
    }
    if (!any)
        return;
    sl_jobs_run(stepper->bodies->jobs, "shapes.strays", keep_crossing_strays, &sweep, stepper->bands.count);
    sweep.listed->count = 0;
    for (const band *band = stepper->bands.at; band < ARRAY_END(stepper->bands); band++)
        for (uint32_t i = 0; i < band->shapes.strays.count; i++)
            (void)ARRAY_PUSH(stepper->bodies->heap, *sweep.listed, band->shapes.strays.at[i]);
    for (int round = 0; round < MAX_ROUNDS && any; round++) {
        any = false;
        for (uint32_t i = 0; i < sweep.listed->count; i++)
            any |= correct_stray(&sweep, sweep.listed->at[i]);
    }
    for (uint32_t i = 0; i < sweep.listed->count; i++)
        stepper->colors.at[sweep.listed->at[i]] = 0;
}
