// Turning the points at which shapes touch into contacts and manifolds.
//
// A contact of a shape is listed among its band's contacts like any other, which gives it its place in the
// schedule, the islands and the contact cache. The solver for circles passes over it, and solves its manifold
// instead.
#include "bodies/shapes/collide.h"

#include "base/random.h"
#include "bodies/contacts/resistance.h"
#include "bodies/contacts/terrain.h"
#include "bodies/shapes/crossing.h"
#include "bodies/shapes/manifold_list.h"
#include "bodies/shapes/partners.h"
#include "bodies/shapes/recycle.h"
#include "bodies/shapes/stances.h"
#include "bodies/shapes/terrain_outline.h"
#include "bodies/shapes/untangle.h"
#include "bodies/shapes/upright.h"
#include "bodies/shapes/warm_start.h"

enum {
    MAX_OWN_CONTACTS = UINT8_MAX, // that a body can cache
    // A shape is untangled from at most this many others in a step, so that a thousand at one point cost no
    // more than a crowd.
    MAX_TANGLES = 8
};

// In px. A contact is matched with one of the last step that was this near, beyond the bodies' motion.
static const float MATCH_DISTANCE = 1.5F;

// In radians. Contacts are turned ahead only if the bodies turn further than this in a step.
static const float NOTICEABLE_SWING = 0.002F;

// The contacts of one awake body, which owns them.
typedef struct owner {
    const stepper *stepper;
    band *band;
    const body *body;
    collider collider;
    uint32_t index;
    uint32_t first_contact; // in the band, once the shapes' contacts are merged in
    uint32_t next_contact;  // the first of the band's that has not been merged
    uint32_t tangles;
    contact_array *contacts; // the merged ones
} owner;

// The owner's meeting with one other body, or with the terrain.
typedef struct meeting {
    const body *other; // null for the terrain
    uint32_t index;    // of the other in the solver
    collider collider;
    vec offset; // from the owner's centre to the other's
    bool named; // its contacts can be named by their features
    touch touch;
    pair_history history;
    const past_contact *past[MAX_TOUCH_POINTS];
} meeting;

// A body that was just made, or put in a new place, may overlap anything in any way.
static bool is_newcomer(const body *body)
{
    return body->moved.x == 0 && body->moved.y == 0 && body->cached_count == 0 && body->still_steps == 0 &&
           body->inverse_mass > 0;
}

static void untangle(owner *owner, meeting *meeting, bool asleep)
{
    const body *other = meeting->other;
    if (!owner->collider.pose.shape || collider_is_circle(&meeting->collider))
        return;
    if (meeting->touch.may_be_tangled || meeting->history.tangled || is_newcomer(owner->body) ||
        (other && !asleep && is_newcomer(other)))
        owner->tangles += sl_untangle(&owner->collider, &meeting->collider,
                                      hash_join(owner->body->slot, other ? other->slot : 0), &meeting->touch);
}

static uint32_t room_for_contacts(const owner *owner)
{
    return MAX_OWN_CONTACTS - (owner->contacts->count - owner->first_contact);
}

static float key_of(const owner *owner, const meeting *meeting, const touch_point *point)
{
    if (point->kind == TOUCH_CIRCLE)
        return 0;
    if (meeting->named && point->kind != TOUCH_TANGLE)
        return features_key((features){point->kind == TOUCH_SECOND_CORNER, point->corner, point->edge});
    return contact_key(point, owner->collider.radius);
}

// A shape that has just lost pixels has a new outline, in which the names of its past contacts mean nothing.
static bool has_new_definition(const bodies *bodies, const body *body)
{
    const vec turn = bodies->cold.at[body->slot].searched.turn;
    return body->cached_count > 0 && turn.x == 0 && turn.y == 0;
}

// Gives each point its contact of the last step, and drops the doubtful points that had none.
static void match_points(const owner *owner, meeting *meeting)
{
    const collider *first = &owner->collider, *second = &meeting->collider;
    const vec slide = vec_sub(first->move, second->move);
    const float drift = MATCH_DISTANCE + fabsf(slide.x) + fabsf(slide.y) + first->radius / KEY_STEPS +
                        (fabsf(first->swing) + fabsf(second->swing)) * first->radius;
    const uint32_t room = room_for_contacts(owner);
    touch *touch = &meeting->touch;
    pair_history *history = &meeting->history;
    for (uint32_t i = 0; i < touch->count; i++)
        meeting->past[i] =
            meeting->named ? claim_by_features(history, key_of(owner, meeting, &touch->points[i])) : NULL;
    uint32_t kept = 0, matched = 0;
    for (uint32_t i = 0; i < touch->count && kept < room; i++) {
        const past_contact *past =
            meeting->past[i] ? meeting->past[i] : sl_claim_past_contact(history, &touch->points[i], drift);
        matched += past != NULL;
        if (touch->points[i].doubtful && !(past && past->normal > 0))
            continue;
        meeting->past[kept] = past;
        touch->points[kept++] = touch->points[i];
    }
    touch->count = kept;
    const bodies *bodies = owner->stepper->bodies;
    if (!meeting->named || matched >= min_u(kept, history->count) ||
        !(has_new_definition(bodies, owner->body) || has_new_definition(bodies, meeting->other)))
        return;
    for (uint32_t i = 0; i < kept; i++)
        if (!meeting->past[i] && touch->points[i].separation <= 0)
            meeting->past[i] = sl_claim_leftover(&meeting->history);
}

// Brings the point that is furthest from one point next to it, since those two hold a body most firmly.
static void pair_with_furthest(meeting *meeting, uint32_t first)
{
    touch_point *points = meeting->touch.points;
    uint32_t best = first + 1;
    float best_distance = 0;
    for (uint32_t i = first + 1; i < meeting->touch.count; i++) {
        const vec apart = vec_sub(points[i].at, points[first].at);
        if (vec_dot(apart, apart) > best_distance) {
            best_distance = vec_dot(apart, apart);
            best = i;
        }
    }
    SWAP(points[first + 1], points[best]);
    const past_contact *past = meeting->past[best];
    meeting->past[best] = meeting->past[first + 1];
    meeting->past[first + 1] = past;
}

static vec turn_slightly(vec a, float angle)
{
    return vec_add_scaled(vec_scale(a, 1 - square(angle) / 2), vec_perp(a), angle);
}

// The solver keeps a contact's arms and normal for the whole step. A loaded corner uses those of the middle
// of the step, because with those of its start a rolling shape would gain energy.
static void turn_ahead(const collider *corner, const collider *edge, vec *corner_arm, vec *edge_arm,
                       vec *normal)
{
    const vec turned = turn_slightly(*corner_arm, corner->swing / 2);
    *edge_arm = vec_add(vec_add_scaled(*edge_arm, vec_sub(corner->move, edge->move), 0.5F),
                        vec_sub(turned, *corner_arm));
    *corner_arm = turned;
    *normal = turn_slightly(*normal, edge->swing / 2);
}

static void add_point(const owner *owner, const meeting *meeting, uint32_t index, manifold *manifold)
{
    const touch_point *point = &meeting->touch.points[index];
    const past_contact *past = meeting->past[index];
    const collider *first = &owner->collider, *second = &meeting->collider;
    vec arm_a = point->at, arm_b = vec_sub(point->at, meeting->offset), normal = point->normal;
    if (past && past->normal > 0 && fabsf(first->swing) + fabsf(second->swing) > NOTICEABLE_SWING) {
        if (point->kind == TOUCH_FIRST_CORNER)
            turn_ahead(first, second, &arm_a, &arm_b, &normal);
        else if (point->kind == TOUCH_SECOND_CORNER)
            turn_ahead(second, first, &arm_b, &arm_a, &normal);
    }
    manifold_point *added =
        add_manifold_point(manifold, arm_a, arm_b, past ? past->tangent : 0,
                           point->kind == TOUCH_FIRST_CORNER || collider_is_circle(first));
    set_point_plane(added, normal, point->separation, past ? past->normal : 0);
    const uint32_t partner =
        meeting->other ? meeting->other->slot : TERRAIN_PARTNER | octant(vec_scale(normal, -1));
    set_manifold_contact(&owner->contacts->at[owner->contacts->count++], manifold, partner,
                         key_of(owner, meeting, point));
}

static surface mixed_surface(const owner *owner, const meeting *meeting, const touch_point *point)
{
    const bodies *bodies = owner->stepper->bodies;
    surface mixed = bodies->surfaces.at[owner->body->slot];
    if (!meeting->other) {
        const float resistance =
            mixed.rolling_resistance; // powder adds none, since a shape does not roll on it
        mixed = mix_surfaces(
            bodies, owner->body,
            sl_touched_pixel(
                bodies->terrain,
                position_add(owner->body->at,
                             vec_add_scaled(point->at, point->normal,
                                            point->kind == TOUCH_FIRST_CORNER ? point->separation : 0)),
                point->normal));
        mixed.rolling_resistance = resistance;
        return mixed;
    }
    return mix_body_surfaces(&mixed, &bodies->surfaces.at[meeting->other->slot]);
}

static bool reserve_contacts(const owner *owner, uint32_t count)
{
    heap *heap = owner->stepper->bodies->heap;
    return ARRAY_RESERVE(heap, *owner->contacts, owner->contacts->count + count) &&
           reserve_manifolds(&owner->band->shapes, heap, count);
}

// False means no memory.
static bool add_manifolds(const owner *owner, meeting *meeting)
{
    shape_workspace *workspace = &owner->band->shapes;
    match_points(owner, meeting);
    const uint32_t count = meeting->touch.count;
    if (!reserve_contacts(owner, count))
        return false;
    manifold_pair pair =
        make_manifold_pair(owner->index, meeting->index, rim_radius_in_step(owner->stepper, owner->body),
                           meeting->other ? rim_radius_in_step(owner->stepper, meeting->other) : INFINITY);
    pair.rolling_radius = min_f(pair.rolling_radius, owner->body->radius);
    for (uint32_t i = 0; i < count; i += 2) {
        if (count - i > 2)
            pair_with_furthest(meeting, i);
        const surface mixed = mixed_surface(owner, meeting, &meeting->touch.points[i]);
        manifold *manifold = begin_manifold(workspace, &pair, mixed, owner->contacts->count);
        manifold->was_pressed = meeting->history.pressed;
        manifold->caches_rolling = i == 0 && meeting->touch.points[0].kind == TOUCH_CIRCLE;
        if (manifold->caches_rolling && mixed.rolling_resistance > 0 && meeting->past[0])
            manifold->rolling_impulse = meeting->past[0]->rolling;
        for (uint32_t point = i; point < min_u(i + 2, count); point++)
            add_point(owner, meeting, point, manifold);
    }
    return true;
}

static void read_history(const owner *owner, meeting *meeting)
{
    const pose *first = &owner->collider.pose, *second = &meeting->collider.pose;
    const bool shapes = first->shape && second->shape;
    shape_couple *couple = &meeting->history.couple;
    couple->shapes[0] = shapes ? first->shape : NULL;
    couple->shapes[1] = shapes ? second->shape : NULL;
    couple->centers[0] = (vec){0, 0};
    couple->centers[1] = meeting->offset;
    couple->turns[0] = first->turn;
    couple->turns[1] = second->turn;
    meeting->named = shapes && max_u(first->shape->edge_count, second->shape->edge_count) <= MAX_NAMED_EDGES;
    sl_read_history(owner->stepper->bodies, owner->body, meeting->other, &meeting->history);
}

// False means no memory.
static bool search_pair(owner *owner, meeting *meeting, const body *other, set_name set)
{
    const bodies *bodies = owner->stepper->bodies;
    meeting->other = other;
    meeting->index = set == SET_AWAKE ? bodies_index_of(bodies, other->slot) : owner->band->ground;
    set_collider(&meeting->collider, owner->stepper, other);
    meeting->offset = position_sub(other->at, owner->body->at);
    find_touch(bodies->jobs, &owner->collider, &meeting->collider,
               sl_pair_jolt(owner->body, other, owner->stepper->rules.seconds), &meeting->touch);
    if (meeting->touch.apart)
        return true;
    read_history(owner, meeting);
    untangle(owner, meeting, set == SET_ASLEEP);
    return meeting->touch.count == 0 || add_manifolds(owner, meeting);
}

static bool are_calm(const owner *owner, const body *other, uint32_t other_index)
{
    const stance *stances = owner->stepper->stances.at;
    return other_index != NO_SLOT && owner->body->flags & other->flags & BODY_SHAPE &&
           stances[owner->index].calm && stances[other_index].calm;
}

static bool meet_body(owner *owner, meeting *meeting, shape_pair pair)
{
    const bodies *bodies = owner->stepper->bodies;
    band *band = owner->band;
    const uint32_t index = awake_index(owner->stepper, pair.other), before = owner->contacts->count;
    const set_name set = index != NO_SLOT ? SET_AWAKE : bodies_set_of(bodies, pair.other->slot);
    const bool recycled = are_calm(owner, pair.other, index) &&
                          sl_recycle_contacts(owner->stepper, band, owner->contacts, owner->index, index,
                                              room_for_contacts(owner));
    if (!recycled && !search_pair(owner, meeting, pair.other, set))
        return false;
    if (set != SET_ASLEEP || owner->contacts->count == before)
        return true;
    band->shapes.touches_sleeper = true;
    return ARRAY_PUSH(bodies->heap, band->to_wake, pair.other->slot);
}

// Each of a resistance's two points bears half of it. It is not warm started, as a circle's is not.
static bool add_resistance(const owner *owner)
{
    const stepper *stepper = owner->stepper;
    const resistance *resistance = sl_resistance_of(stepper->bodies, owner->body);
    if (!reserve_contacts(owner, 2))
        return false;
    const manifold_pair pair = make_manifold_pair(owner->index, owner->band->ground,
                                                  stepper->stances.at[owner->index].rim_radius, INFINITY);
    const float friction =
        stepper->bodies->surfaces.at[owner->body->slot].friction_root * sqrtf(resistance->friction);
    manifold *manifold = begin_manifold(&owner->band->shapes, &pair, (surface){.friction_root = friction},
                                        owner->contacts->count);
    manifold->max_impulse = resistance->max_force * stepper->substep_seconds / 2;
    for (int i = 0; i < 2; i++) {
        set_point_plane(add_manifold_point(manifold, resistance->arms[i], (vec){0, 0}, 0, true),
                        resistance->direction, 0, 0);
        set_manifold_contact(&owner->contacts->at[owner->contacts->count++], manifold, RESISTANCE_PARTNER, 0);
    }
    return true;
}

// A point that was left out of the touch has a higher rank than these.
static float terrain_room(const touch *touch)
{
    float nearest = touch->may_be_tangled ? -SWEEP_DEPTH : SHAPE_MARGIN;
    for (uint32_t i = 0; i < touch->count; i++)
        nearest = min_f(nearest, min_f(touch->points[i].separation, touch->points[i].rank));
    return nearest + SWEEP_DEPTH;
}

static bool meet_terrain(owner *owner, meeting *meeting)
{
    const bodies *bodies = owner->stepper->bodies;
    const body *body = owner->body;
    if (is_clear_of_terrain(owner->stepper, owner->index, body->radius + vec_length(owner->collider.move)))
        return true;
    const box reach = swept_bounds(&owner->collider, SHAPE_MARGIN);
    if (!sl_terrain_may_have(bodies->terrain, 1 << MASK_SOLID, reach))
        return true;
    outline_cache *outlines = sl_workspace_outlines(&owner->band->shapes, bodies->heap);
    if (!outlines || !sl_terrain_collider(outlines, bodies->terrain, reach, body->at, &meeting->collider))
        return false;
    meeting->other = NULL;
    meeting->index = owner->band->ground;
    meeting->offset = (vec){0, 0};
    find_touch(bodies->jobs, &owner->collider, &meeting->collider, (vec){0, 0}, &meeting->touch);
    owner->stepper->stances.at[owner->index].terrain_room = terrain_room(&meeting->touch);
    read_history(owner, meeting);
    if (body->flags & BODY_GROUNDED)
        sl_square_upright_touch(bodies, body, &meeting->touch);
    else
        untangle(owner, meeting, false);
    return add_manifolds(owner, meeting);
}

// Copies the band's contacts of circles, up to `end`, among the merged ones.
static bool copy_contacts(owner *owner, uint32_t end)
{
    contact_array *merged = owner->contacts;
    if (!ARRAY_RESERVE(owner->stepper->bodies->heap, *merged, merged->count + end - owner->next_contact))
        return false;
    for (; owner->next_contact < end; owner->next_contact++)
        merged->at[merged->count++] = owner->band->contacts.at[owner->next_contact];
    return true;
}

// `own` is the span of the band's contacts that the pair search gave this body.
static bool collide_body(owner *owner, span own)
{
    const shape_workspace *workspace = &owner->band->shapes;
    const bool meets_terrain = (owner->body->flags & (BODY_SHAPE | BODY_KINEMATIC)) == BODY_SHAPE;
    if (!meets_terrain && workspace->partners.count == 0)
        return true;
    if (own.end > owner->next_contact && !copy_contacts(owner, own.end))
        return false;
    owner->first_contact = owner->contacts->count - (own.end - own.first);
    set_collider(&owner->collider, owner->stepper, owner->body);
    owner->tangles = 0;
    meeting meeting;
    bool enough = !meets_terrain || !owner->collider.pose.shape || meet_terrain(owner, &meeting);
    if (enough && meets_terrain && owner->body->flags & BODY_RESISTED)
        enough = add_resistance(owner);
    for (uint32_t i = 0; enough && i < workspace->partners.count && owner->tangles < MAX_TANGLES; i++)
        enough = meet_body(owner, &meeting, workspace->partners.at[i]);
    return enough;
}

static bool collide_band(const stepper *stepper, band *band)
{
    const body_set *awake = awake_set(stepper);
    owner owner = {.stepper = stepper, .band = band, .contacts = &band->spare_contacts};
    uint32_t next_pair = 0;
    span own = {0, 0};
    band->spare_contacts.count = 0;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++) {
        const column *column = &awake->columns.at[stepper->column_order.at[i]];
        for (owner.index = column[0].first; owner.index < column[1].first; owner.index++) {
            owner.body = &awake->bodies.at[owner.index];
            for (own.first = own.end;
                 own.end < band->contacts.count && band->contacts.at[own.end].a == owner.index;)
                own.end++;
            if (!sl_list_partners(stepper, band, owner.index, &next_pair) || !collide_body(&owner, own))
                return false;
        }
    }
    if (band->shapes.manifolds.count == 0)
        return true;
    band->shapes.has_all_contacts = band->contacts.count == 0;
    if (!copy_contacts(&owner, band->contacts.count))
        return false;
    SWAP(band->contacts, band->spare_contacts);
    return band_reserve_members(stepper->bodies->heap, band);
}

void sl_collide_shapes(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    if (band->shapes.outlines)
        sl_outline_cache_begin_round(band->shapes.outlines);
    band->out_of_memory |= !collide_band(stepper, band);
}
