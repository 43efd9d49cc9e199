// Making contacts from the push vectors that the terrain gives for a circle.
#include "bodies/contacts/terrain.h"

#include "bodies/contacts/cache.h"
#include "bodies/contacts/escape.h"
#include "bodies/contacts/resistance.h"
#include "terrain/contact.h"
#include "terrain/read.h"
#include "terrain/sweep.h"

// A surface is a wall to a walker if the y of its normal is within this of 0, which is about 17 degrees.
static const float WALL_NORMAL_Y = 0.3F;

// Replaces the pushes on a grounded walker with a level floor and vertical walls, so that the solver decides
// only how far it goes sideways. Returns the new number of pushes. See actors/walkers.c.
static uint32_t square_walker_pushes(const stepper *stepper, const body *body, push_vector *pushes,
                                     uint32_t count)
{
    if (count == 0)
        return 0;
    walker *walker = bodies_walker(stepper->bodies, body->slot);
    const push_vector ground = {{0, -1}, 0, pushes[0].pixel};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && kept < MAX_PUSHES - 1; i++) {
        const push_vector push = pushes[i];
        if (fabsf(push.normal.y) > WALL_NORMAL_Y ||
            position_sub(pixel_corner(push.pixel), body->at).y > -WALKER_TOLERANCE)
            continue;
        pushes[kept++] = (push_vector){{push.normal.x < 0 ? -1 : 1, 0}, push.separation, push.pixel};
        walker->blocked |= push.normal.x * walker->speed < 0 && push.separation < WALKER_SLOP;
    }
    pushes[kept] = ground;
    return kept + 1;
}

// Corrects the pushes of the surfaces that a body is flying toward but does not yet touch. Each is turned to
// where the body first touches the terrain, or dropped if the body clears it. Returns the new number of
// pushes.
static uint32_t aim_pushes(const stepper *stepper, const body *body, push_vector *pushes, uint32_t count)
{
    const terrain *terrain = stepper->bodies->terrain;
    const vec move = vec_scale(body->velocity, stepper->rules.seconds + stepper->substep_seconds);
    if (count == 0 || pushes[0].separation <= 0)
        return count; // it is rolling or sliding, and the smooth normals suit that better
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        push_vector push = pushes[i];
        const float closing = -vec_dot(body->velocity, push.normal);
        if (closing > stepper->bounce_threshold && closes_gap(stepper, closing, push.separation)) {
            sweep_hit hit;
            if (!sl_terrain_sweep(terrain, MASK_SOLID, body->at, move, body->radius, &hit))
                continue;
            if (hit.pixel.x == push.pixel.x && hit.pixel.y == push.pixel.y) {
                push.normal = sl_terrain_normal(terrain, MASK_SOLID, hit.pixel, hit.normal);
                push.separation = max_f(-vec_dot(move, push.normal) * hit.fraction, 0);
            }
        }
        pushes[kept++] = push;
    }
    return kept;
}

float sl_measure_clearance(const terrain *terrain, const body *body)
{
    if (terrain_has(terrain, MASK_SOLID, position_pixel(body->at)))
        return -1;
    push_vector pushes[MAX_PUSHES];
    const uint32_t count = sl_terrain_push_vectors(terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    return max_f(body->radius + (count > 0 ? pushes[0].separation : CONTACT_MARGIN), 0);
}

void sl_find_terrain_contacts(const stepper *stepper, band *band, uint32_t index)
{
    const bodies *bodies = stepper->bodies;
    const body_set *awake = awake_set(stepper);
    const body *body = &awake->bodies.at[index];
    if ((body->flags & (BODY_RESISTED | BODY_SHAPE)) == BODY_RESISTED)
        sl_add_resistance_contact(stepper, band, index);
    stepper->clearances.at[index] = body->radius + CONTACT_MARGIN;
    const box reach = box_around(body->at, body->radius + CONTACT_MARGIN);
    if (body->flags & (BODY_KINEMATIC | BODY_SHAPE) ||
        !sl_terrain_may_have(bodies->terrain, 1 << MASK_SOLID, reach))
        return;
    if (terrain_has(bodies->terrain, MASK_SOLID, position_pixel(body->at))) {
        stepper->clearances.at[index] = -1;
        sl_keep_buried_contacts(stepper, band, index);
        return;
    }

    push_vector pushes[MAX_PUSHES];
    uint32_t count = sl_terrain_push_vectors(bodies->terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    if (count > 0)
        stepper->clearances.at[index] = max_f(body->radius + pushes[0].separation, 0);
    if (body->flags & BODY_GROUNDED)
        count = square_walker_pushes(stepper, body, pushes, count);
    else
        count = aim_pushes(stepper, body, pushes, count);
    for (uint32_t i = 0; i < count; i++) {
        // A terrain contact is identified from step to step by its direction, and by its rank among the
        // contacts that share that direction.
        uint32_t partner = TERRAIN_PARTNER | octant(pushes[i].normal);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            partner += octant(pushes[earlier].normal) == octant(pushes[i].normal) ? PARTNER_RANK_STEP : 0;
        const cached_contact *cached = find_cached_contact(awake, body, partner);
        const surface mixed = mix_surfaces(bodies, body, pushes[i].pixel);
        band->contacts.at[band->contacts.count++] = (contact){
            .a = index,
            .b = band->ground,
            .normal = vec_scale(pushes[i].normal, -1),
            .separation = pushes[i].separation,
            .friction = mixed.friction_root,
            .restitution = mixed.restitution,
            .rolling_limit = mixed.rolling_resistance * body->radius,
            .impulses = cached ? *cached : (cached_contact){.partner = partner},
        };
    }
}
