// Unpacking the keys of cached contacts, and matching points with them.
#include "bodies/shapes/warm_start.h"

// A normal continues a direction if their dot product exceeds this. That allows it to turn by 15 degrees or
// more.
static const float LIKE_DIRECTION = 0.75F;

static void add_contact(pair_history *history, const cached_contact *cached, const body *owner, vec offset,
                        float sign)
{
    // A file may hold any number here.
    const uint32_t key = (uint32_t)clamp_f(cached->rolling, 0, 0x1p24F),
                   direction = key / (KEY_STEPS * KEY_STEPS);
    const float step = 2 * owner->radius / KEY_STEPS;
    const uint32_t column = key % KEY_STEPS, row = key / KEY_STEPS % KEY_STEPS, third = direction / 3;
    const vec at =
        vec_offset(vec_scale((vec){(float)column + 0.5F, (float)row + 0.5F}, step), -owner->radius);
    history->pressed |= cached->normal > 0;
    history->tangled |= direction == TANGLE_DIRECTION;
    history->contacts[history->count++] = (past_contact){
        .at = vec_add(at, offset),
        .direction = direction == TANGLE_DIRECTION
                         ? (vec){0, 0}
                         : vec_scale((vec){(float)(direction % 3) - 1, (float)third - 1}, sign),
        .normal = cached->normal,
        .tangent = cached->tangent,
        .rolling = cached->rolling * sign};
}

past_contact sl_unpack_contact(const cached_contact *cached, const body *owner)
{
    pair_history history = {0};
    add_contact(&history, cached, owner, (vec){0, 0}, 1);
    return history.contacts[0];
}

static void add_named_contact(pair_history *history, const cached_contact *cached, bool flipped)
{
    past_contact *added = &history->contacts[history->count++];
    history->pressed |= cached->normal > 0;
    added->normal = cached->normal;
    added->tangent = cached->tangent;
    added->rolling = flipped ? flip_features_key(cached->rolling) : cached->rolling;
    added->taken = false;
    added->named = true;
}

// A key that has lost its meaning gives a contact that only sl_claim_leftover takes.
static void measure_named_contact(const shape_couple *couple, past_contact *past)
{
    features named;
    const feature_contact now = read_features(couple, past->rolling, false, &named)
                                    ? measure_features(couple, named)
                                    : (feature_contact){{INFINITY, INFINITY}, {0, 0}, 0};
    past->at = now.at;
    past->direction = now.normal;
    past->named = false;
}

static void add_contacts(pair_history *history, const body_set *awake, const body *owner, const body *partner,
                         bool flipped)
{
    for (uint32_t i = 0; i < owner->cached_count && history->count < MAX_TOUCH_POINTS; i++) {
        const cached_contact *cached = &awake->contact_cache.at[owner->first_cached + i];
        if (partner ? cached->partner != partner->slot
                    : !(cached->partner & TERRAIN_PARTNER) || cached->partner == RESISTANCE_PARTNER)
            continue;
        if (history->couple.shapes[0] && cached->rolling < 0)
            add_named_contact(history, cached, flipped);
        else if (flipped && partner)
            add_contact(history, cached, owner, position_sub(owner->at, partner->at), -1);
        else
            add_contact(history, cached, owner, (vec){0, 0}, 1);
    }
}

void sl_read_history(const bodies *bodies, const body *first, const body *second, pair_history *history)
{
    const body_set *awake = &bodies->sets[SET_AWAKE];
    history->count = 0;
    history->pressed = history->tangled = false;
    add_contacts(history, awake, first, second, false);
    // Either body may have found the contacts then.
    if (history->count == 0 && second && bodies_set_of(bodies, second->slot) == SET_AWAKE)
        add_contacts(history, awake, second, first, true);
}

const past_contact *sl_claim_leftover(pair_history *history)
{
    past_contact *best = NULL;
    for (past_contact *each = history->contacts; each < history->contacts + history->count; each++)
        if (!each->taken && (!best || each->normal > best->normal))
            best = each;
    if (best)
        best->taken = true;
    return best;
}

const past_contact *sl_claim_past_contact(pair_history *history, const touch_point *point, float drift)
{
    past_contact *best = NULL;
    float best_distance = square(drift);
    for (past_contact *each = history->contacts; each < history->contacts + history->count; each++) {
        if (each->taken)
            continue;
        if (point->kind == TOUCH_CIRCLE) {
            best = each;
            break;
        }
        if (each->named)
            measure_named_contact(&history->couple, each);
        const vec apart = vec_sub(each->at, point->at);
        const bool alike = point->kind == TOUCH_TANGLE
                               ? each->direction.x == 0 && each->direction.y == 0
                               : vec_dot(each->direction, point->normal) > LIKE_DIRECTION;
        if (alike && vec_dot(apart, apart) < best_distance) {
            best = each;
            best_distance = vec_dot(apart, apart);
        }
    }
    if (best)
        best->taken = true;
    return best;
}
