// The cache keeps a contact's impulses, its partner and at most a rough direction, and keeps them with only
// one of its two bodies. So the neighbours' caches are searched too, and the geometry is measured again. A
// step then pays nothing for it, and it is the same after a restore or a load.
#include "bodies/contacts/present.h"

#include "bodies/footprint/footprint.h"
#include "bodies/query/overlap.h"
#include "bodies/shapes/terrain_outline.h"
#include "bodies/shapes/warm_start.h"
#include "terrain/contact.h"

// In px. Bodies that are further apart than this are not in contact, whatever the cache says.
static const float PARTNER_REACH = 2;

// In px. An outline is a face, and not a corner, if its normals this far to each side of a point agree.
static const float FACE_HALF_WIDTH = 1.5F;
static const float SAME_NORMAL = 0.99F; // the cosine of 8 degrees

// A measured normal is believed if its dot product with the cached direction, which is one of eight, is at
// least this. It is the cosine of 41 degrees.
static const float NEAR_DIRECTION = 0.75F;

// Finding

typedef struct contact_search {
    const bodies *bodies;
    const body *body;
    contact_visitor *visit;
    void *context;
} contact_search;

static const cached_contact *cached_at(const bodies *bodies, const body *owner, uint32_t index)
{
    return &bodies->sets[bodies_set_of(bodies, owner->slot)].contact_cache.at[owner->first_cached + index];
}

static bool visit_neighbor(void *context, const body *other)
{
    const contact_search *search = context;
    const body *pair[2] = {search->body, other};
    for (int side = 0; side < 2 && other != search->body; side++) {
        for (uint32_t i = 0; i < pair[side]->cached_count; i++) {
            const cached_contact *cached = cached_at(search->bodies, pair[side], i);
            if (cached->partner == pair[!side]->slot)
                search->visit(search->context, &(present_contact){search->body, other, cached, side == 0});
        }
    }
    return true;
}

void sl_visit_contacts(const bodies *bodies, const body *body, contact_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < body->cached_count; i++)
        if (cached_at(bodies, body, i)->partner & TERRAIN_PARTNER)
            visit(context, &(present_contact){body, NULL, cached_at(bodies, body, i), true});
    if (!(body->flags & BODY_INTANGIBLE))
        sl_bodies_visit(bodies, box_around(body->at, body->radius + PARTNER_REACH), visit_neighbor,
                        &(contact_search){bodies, body, visit, context});
}

// Measuring

typedef struct contact_place {
    position point;
    vec normal; // toward the body that owns the contact
} contact_place;

static vec outward_normal(const bodies *bodies, const body *body, position point)
{
    const footprint footprint = footprint_placed(bodies, body);
    const pose *pose = &footprint.pose;
    if (!pose->shape)
        return vec_unit_or(position_sub(point, body->at), (vec){0, -1});
    return vec_rotate(sl_nearest_on_outline(pose->shape, world_to_local(pose, point)).normal, pose->turn);
}

static contact_place on_rim(const body *body, vec normal)
{
    return (contact_place){position_add(body->at, vec_scale(normal, -body->radius)), normal};
}

static contact_place place_circle_on_terrain(const terrain *terrain, const body *circle, vec direction)
{
    push_vector pushes[MAX_PUSHES];
    // A walker on the ground is given a level floor and upright walls.
    const bool measured =
        !(circle->flags & BODY_GROUNDED) && !terrain_has(terrain, MASK_SOLID, position_pixel(circle->at));
    const uint32_t count =
        measured ? sl_terrain_push_vectors(terrain, circle->at, circle->radius, CONTACT_MARGIN, pushes) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (vec_dot(pushes[i].normal, direction) >= NEAR_DIRECTION)
            return on_rim(circle, pushes[i].normal);
    return on_rim(circle, direction);
}

// The normal is that of whichever side has a face there. `partner` is null for the terrain.
static contact_place place_shape(const bodies *bodies, const body *owner, const body *partner,
                                 const cached_contact *cached)
{
    const past_contact past = sl_unpack_contact(cached, owner);
    const position point = position_add(owner->at, past.at);
    const vec inward = vec_unit_or(past.direction, vec_unit_or(past.at, (vec){0, 1})),
              rough = vec_scale(inward, -1);
    const vec along = vec_scale(vec_perp(inward), FACE_HALF_WIDTH);
    const vec before = outward_normal(bodies, owner, position_add(point, along)),
              after = outward_normal(bodies, owner, position_add(point, vec_scale(along, -1)));
    vec normal = vec_scale(before, -1);
    if (vec_dot(before, after) < SAME_NORMAL)
        normal = partner ? outward_normal(bodies, partner, point)
                         : sl_terrain_normal(bodies->terrain, MASK_SOLID,
                                             sl_touched_pixel(bodies->terrain, point, inward), rough);
    return (contact_place){point, vec_dot(normal, rough) >= NEAR_DIRECTION ? normal : rough};
}

// A shape that has lost pixels since has other features, and then its side toward the partner serves.
static contact_place place_features(const bodies *bodies, const body *owner, const body *partner, float key)
{
    const pose own = pose_of(bodies, owner), other = pose_of(bodies, partner);
    const shape_couple couple = {
        {own.shape, other.shape}, {{0, 0}, position_sub(partner->at, owner->at)}, {own.turn, other.turn}};
    features named;
    if (read_features(&couple, key, false, &named)) {
        const feature_contact now = measure_features(&couple, named);
        if (fabsf(now.separation) <= PARTNER_REACH)
            return (contact_place){position_add(owner->at, now.at), vec_scale(now.normal, -1)};
    }
    const footprint footprint = footprint_placed(bodies, owner);
    const vec normal = outward_normal(bodies, partner, owner->at), ahead = vec_scale(normal, -1);
    return (contact_place){position_add(owner->at, vec_scale(ahead, footprint_reach(&footprint, ahead))),
                           normal};
}

static contact_place place_contact(const bodies *bodies, const body *owner, const body *partner,
                                   const cached_contact *cached)
{
    // Powder and liquid that give way oppose the body's motion.
    if (cached->partner == RESISTANCE_PARTNER) {
        const footprint footprint = footprint_placed(bodies, owner);
        const vec ahead = vec_unit_or(owner->velocity, (vec){0, 1});
        return (contact_place){position_add(owner->at, vec_scale(ahead, footprint_reach(&footprint, ahead))),
                               vec_scale(ahead, -1)};
    }
    if (!(owner->flags & BODY_SHAPE))
        return partner ? on_rim(owner, outward_normal(bodies, partner, owner->at))
                       : place_circle_on_terrain(bodies->terrain, owner, partner_normal(cached->partner));
    if (!partner || partner->flags & BODY_SHAPE)
        return partner && cached->rolling < 0 ? place_features(bodies, owner, partner, cached->rolling)
                                              : place_shape(bodies, owner, partner, cached);
    const contact_place place = on_rim(partner, outward_normal(bodies, owner, partner->at));
    return (contact_place){place.point, vec_scale(place.normal, -1)};
}

static uint32_t material_at(const bodies *bodies, const present_contact *contact, contact_place place)
{
    const vec inward = vec_scale(place.normal, -1);
    if (!contact->other && contact->body->flags & BODY_GROUNDED && place.normal.y == -1)
        return bodies_walker(bodies, contact->body->slot)->material;
    if (!contact->other)
        return terrain_surface(bodies->terrain, sl_touched_pixel(bodies->terrain, place.point, inward));
    if (!(contact->other->flags & BODY_SHAPE))
        return SILT_AIR;
    // The outline is within a pixel of the surface, and a corner may lie just beside its own pixel.
    const pose pose = pose_of(bodies, contact->other);
    const cell middle =
        local_to_pixel(pose.shape, world_to_local(&pose, position_add(place.point, vec_scale(inward, 0.5F))));
    for (int32_t i = 4; i < 4 + 9; i++) {
        const cell pixel = {middle.x + i % 3 - 1, middle.y + i % 9 / 3 - 1};
        if (shape_has(pose.shape, pixel))
            return shape_pixel(pose.shape, pixel).material;
    }
    return SILT_AIR;
}

silt_contact sl_describe_contact(const bodies *bodies, const present_contact *contact)
{
    const body *other = contact->other;
    contact_place place = contact->owned || !other
                              ? place_contact(bodies, contact->body, other, contact->cached)
                              : place_contact(bodies, other, contact->body, contact->cached);
    place.normal = vec_scale(place.normal, contact->owned ? 1 : -1);
    // The cache has the impulses of one substep.
    const float rate = (float)bodies->config->substeps / bodies->config->step_seconds;
    return (silt_contact){.other = other ? bodies_id(bodies, other->slot) : 0,
                          .other_user_data = other ? bodies->cold.at[other->slot].user_data : 0,
                          .point = position_to_point(place.point),
                          .normal = place.normal,
                          .friction = vec_scale(vec_perp(place.normal), contact->cached->tangent * rate),
                          .force = contact->cached->normal * rate,
                          .material = material_at(bodies, contact, place)};
}
