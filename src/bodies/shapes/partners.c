// The pair search finds the bodies whose circles touch, but covers little of their motion. So a fast body
// also searches along its own path, for the pairs that are still apart.
#include "bodies/shapes/partners.h"

#include "bodies/query/overlap.h"
#include "bodies/shapes/narrow_phase.h"

// In px. A shape is fast if it moves further than this in a step, and a circle if it also moves further than
// its radius. Slower bodies sink in no further than contacts can repair.
static const float FAST_MOVE = 1.5F;

// Returns the square of a fast body's speed, and 0 for any other.
static float haste_of(const body *body, float seconds)
{
    const float squared = vec_dot(body->velocity, body->velocity);
    const float limit = body->flags & BODY_SHAPE ? FAST_MOVE : max_f(FAST_MOVE, body->radius);
    return squared * square(seconds) > square(limit) ? squared : 0;
}

// True of the pairs that the pair search is sure to find.
static bool circles_touch(const body *a, const body *b)
{
    const vec offset = position_sub(b->at, a->at);
    return vec_dot(offset, offset) < square(a->radius + b->radius + CONTACT_MARGIN / 2);
}

bool sl_can_collide(const bodies *bodies, const body *a, const body *b)
{
    return !((a->flags | b->flags) & (BODY_REMOVED | BODY_SENSOR)) && a->inverse_mass + b->inverse_mass > 0 &&
           bodies_collide(bodies, a, b);
}

vec sl_pair_jolt(const body *first, const body *second, float seconds)
{
    const vec offset = position_sub(second->at, first->at);
    const float second_flees = second->inverse_mass > 0 ? vec_dot(second->velocity, offset) : 0;
    const float first_flees = first->inverse_mass > 0 ? -vec_dot(first->velocity, offset) : 0;
    if (max_f(first_flees, second_flees) <= 0)
        return (vec){0, 0};
    return second_flees > first_flees ? vec_scale(second->velocity, -seconds)
                                      : vec_scale(first->velocity, seconds);
}

bool sl_comes_near(vec offset, vec move, float reach)
{
    const float squared = vec_dot(move, move), closing = -vec_dot(offset, move);
    if (closing <= 0)
        return vec_dot(offset, offset) < square(reach);
    const vec nearest = vec_add_scaled(offset, move, closing < squared ? closing / squared : 1);
    return vec_dot(nearest, nearest) < square(reach);
}

static uint32_t band_of(const stepper *stepper, uint32_t index)
{
    const body_set *awake = awake_set(stepper);
    uint32_t column = 0;
    for (uint32_t count = awake->columns.count; count > 1; count -= count / 2)
        column += only_if(awake->columns.at[column + count / 2].first <= index, count / 2);
    return stepper->column_band.at[column];
}

typedef struct path_search {
    const stepper *stepper;
    band *band;
    const body *body;
    uint32_t index;
    float haste;
} path_search;

// Of two fast bodies, the faster lists the pair.
static bool add_if_in_path(void *context, const body *other)
{
    const path_search *search = context;
    const bodies *bodies = search->stepper->bodies;
    const body *own = search->body;
    const float seconds = search->stepper->rules.seconds, haste = haste_of(other, seconds);
    if (!((own->flags | other->flags) & BODY_SHAPE) || haste > search->haste ||
        (haste == search->haste && other->slot >= own->slot) || circles_touch(own, other))
        return true;
    const vec offset = position_sub(other->at, own->at),
              move = vec_scale(vec_sub(other->velocity, own->velocity), seconds);
    const float reach = own->radius + other->radius + SHAPE_MARGIN;
    if ((!sl_comes_near(offset, move, reach) &&
         !sl_comes_near(offset, vec_add(move, sl_pair_jolt(own, other, seconds)), reach)) ||
        !sl_can_collide(bodies, own, other))
        return true;
    if (bodies_set_of(bodies, other->slot) == SET_AWAKE)
        band_touches(search->band, band_of(search->stepper, bodies_index_of(bodies, other->slot)));
    return ARRAY_PUSH(bodies->heap, search->band->shapes.partners, (shape_pair){other, search->index});
}

static bool search_path(path_search *search)
{
    const body *own = search->body;
    const vec move = vec_scale(own->velocity, search->stepper->rules.seconds);
    const float reach = own->radius + SHAPE_MARGIN + min_f(vec_length(move), LONGEST_TRACKED_MOVE);
    const box path = box_union(box_around(own->at, reach), box_around(position_add(own->at, move), reach));
    return sl_bodies_visit(search->stepper->bodies, path, add_if_in_path, search);
}

static bool slot_precedes(const void *first, const void *second)
{
    return ((const shape_pair *)first)->other->slot < ((const shape_pair *)second)->other->slot;
}

bool sl_list_partners(const stepper *stepper, band *band, uint32_t index, uint32_t *next_pair)
{
    const bodies *bodies = stepper->bodies;
    shape_workspace *workspace = &band->shapes;
    const body *own = &awake_set(stepper)->bodies.at[index];
    const float seconds = stepper->rules.seconds, haste = haste_of(own, seconds);
    workspace->partners.count = 0;
    for (; *next_pair < workspace->pairs.count && workspace->pairs.at[*next_pair].index == index;
         ++*next_pair) {
        const shape_pair pair = workspace->pairs.at[*next_pair];
        const bool left_to_path =
            haste + haste_of(pair.other, seconds) > 0 && !circles_touch(own, pair.other);
        if (!left_to_path && sl_can_collide(bodies, own, pair.other) &&
            !ARRAY_PUSH(bodies->heap, workspace->partners, pair))
            return false;
    }
    if (haste > 0 && !(own->flags & BODY_SENSOR) &&
        !search_path(&(path_search){stepper, band, own, index, haste}))
        return false;
    // The order of the sleeping and the static bodies depends on the world's history.
    if (workspace->partners.count > 1 &&
        bodies->sets[SET_ASLEEP].living + bodies->sets[SET_STATIC].living > 0)
        sl_sort_in_place(workspace->partners.at, sizeof(shape_pair), workspace->partners.count,
                         slot_precedes);
    return true;
}
