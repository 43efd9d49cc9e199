// Loading a band's contacts into the solver, and storing their impulses afterwards.
#include "bodies/solver/prepare.h"

#include "bodies/shapes/manifolds.h"
#include "bodies/shapes/results.h"
#include "bodies/solver/color.h"
#include "bodies/solver/pack.h"
#include "bodies/solver/solver_body.h"

enum {
    BOUNCE_ROUNDS = 4 // one bounce may cause another, in a corner
};

// Adds an impulse's effect to the velocities `a` and `b`. For a uniform disc, an
// impulse along the tangent changes the speed of the rim twice as much as that of the centre.
static void apply_impulse(const stepper *stepper, const contact *contact, float normal, float tangent,
                          f32x4 *a, f32x4 *b)
{
    const vec n = contact->normal;
    const float x = normal * n.x - tangent * n.y, y = normal * n.y + tangent * n.x;
    *a -= (f32x4){x, y, 2 * tangent, 0} * solver_inverse_mass(stepper, contact->a);
    *b += (f32x4){x, y, -2 * tangent, 0} * solver_inverse_mass(stepper, contact->b);
}

// Applies restitution to a contact with the terrain, and returns true if it bounced. This is done before the
// solver, one contact at a time. No single bounce adds energy, so a wedge cannot gain any.
static bool bounce(const stepper *stepper, contact *contact)
{
    f32x4 *a = &stepper->velocities.at[contact->a], *b = &stepper->velocities.at[contact->b];
    const vec relative = vec_sub(linear_part(*b), linear_part(*a));
    const float closing = -vec_dot(relative, contact->normal);
    if (closing <= stepper->bounce_threshold || !closes_gap(stepper, closing, contact->separation))
        return false;
    const float mass =
        1 / (solver_inverse_mass(stepper, contact->a) + solver_inverse_mass(stepper, contact->b));
    const float normal_impulse = (1 + contact->restitution) * closing * mass,
                max_friction = contact->friction * normal_impulse;
    const float slip = vec_dot(relative, vec_perp(contact->normal)) - rim_part(*a) - rim_part(*b);
    // Along the tangent a uniform disc has a third of its mass, because it also turns.
    apply_impulse(stepper, contact, normal_impulse, clamp_f(-slip * mass / 3, -max_friction, max_friction), a,
                  b);
    contact->impulses = (cached_contact){.partner = contact->impulses.partner};
    return true;
}

// Bodies bounce off each other in impacts/resolve.c.
static bool can_bounce(const contact *contact)
{
    return contact->restitution > 0 && contact->impulses.partner & TERRAIN_PARTNER;
}

static void bounce_all(const stepper *stepper, band *band)
{
    bool any = true;
    for (int round = 0; round < BOUNCE_ROUNDS && any; round++) {
        any = false;
        for (uint32_t i = 0; i < band->contacts.count; i++)
            any |= can_bounce(&band->contacts.at[i]) && bounce(stepper, &band->contacts.at[i]);
    }
}

void sl_prepare_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = running_band(stepper, block);
    reset_solver_bodies(stepper, band);
    PICK_KERNEL(stepper->bodies->jobs, sl_color_contacts)(context, block);
    if (band->has_bounces)
        bounce_all(stepper, band);
    if (band->shapes.manifolds.count > 0)
        PICK_KERNEL(stepper->bodies->jobs, sl_prepare_manifolds)(context, block);

    band->batches.count = 0;
    if (!band->shapes.has_all_contacts)
        PICK_KERNEL(stepper->bodies->jobs, sl_pack_contacts)(context, block);
}

void sl_store_band_impulses(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const band *band = running_band(stepper, block);
    if (band->contacts.count == 0)
        return;
    if (band->batches.count > 0) {
        PICK_KERNEL(stepper->bodies->jobs, sl_unpack_impulses)(context, block);
    } else if (!band->shapes.has_all_contacts) {
        // There was no memory to solve them.
        cached_contact *cache = &awake_set(stepper)->contact_cache.at[band->first_cached];
        for (uint32_t i = 0; i < band->contacts.count; i++)
            cache[i] = (cached_contact){.partner = band->contacts.at[i].impulses.partner};
    }
    sl_store_manifolds(stepper, band);
}
