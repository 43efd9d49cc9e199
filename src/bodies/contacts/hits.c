// Deciding which contacts are hits, and making their events.
#include "bodies/contacts/hits.h"

#include "bodies/solver/solver_body.h"
#include "bodies/store/events.h"
#include "terrain/contact.h"
#include "terrain/read.h"

// The contact cache holds only the impulse of the last substep. A contact that pushed only in an earlier
// substep caches this impulse instead, which is too small to move anything. Otherwise a body that is driven
// against a wall would report a new hit in every step.
static const float TOKEN_IMPULSE = 1e-12F;

void sl_report_hit(const stepper *stepper, event_array *events, const body *subject, const body *other,
                   impact impact)
{
    if (!(subject->flags & BODY_REPORTS_HITS) || impact.speed <= stepper->bounce_threshold)
        return;
    silt_event event = sl_bodies_event(stepper->bodies, SILT_EVENT_HIT, subject, other);
    event.material = impact.material;
    event.point = position_to_point(position_add(subject->at, vec_scale(impact.normal, -subject->radius)));
    event.normal = impact.normal;
    event.speed = impact.speed;
    event.impulse =
        (1 + impact.restitution) * impact.speed / (subject->inverse_mass + (other ? other->inverse_mass : 0));
    (void)ARRAY_PUSH(stepper->bodies->heap, *events, event);
}

// Finds the material that a body touches in a direction. Contacts do not store their pixel, because few of
// them are ever reported.
static uint32_t material_toward(const terrain *terrain, const body *body, vec direction)
{
    push_vector pushes[MAX_PUSHES];
    const uint32_t count = sl_terrain_push_vectors(terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = vec_dot(pushes[i].normal, direction) < vec_dot(pushes[best].normal, direction) ? i : best;
    return count > 0 ? terrain_surface(terrain, pushes[best].pixel) : SILT_AIR;
}

// A contact is a hit only in the first step in which it carries an impulse, whichever substep closes its gap.
static bool is_new_hit(const stepper *stepper, const band *band, uint32_t index, float closing)
{
    if (closing <= stepper->bounce_threshold)
        return false;
    const contact *contact = &band->contacts.at[index];
    const f32x4 after = stepper->velocities.at[contact->a] - stepper->velocities.at[contact->b];
    float *cached_impulse = &awake_set(stepper)->contact_cache.at[band->first_cached + index].normal;
    if (closes_gap(stepper, closing, contact->separation) &&
        vec_dot(linear_part(after), contact->normal) < closing / 2)
        *cached_impulse = max_f(*cached_impulse, TOKEN_IMPULSE);
    return *cached_impulse > 0 && contact->impulses.normal == 0;
}

// At this point the bodies still hold the velocities from before the solver.
void sl_report_band_hits(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const bodies *bodies = stepper->bodies;
    band *band = running_band(stepper, block);
    band->hits.count = 0;
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        const contact *contact = &band->contacts.at[i];
        const uint32_t partner = contact->impulses.partner;
        const body *a = &awake_set(stepper)->bodies.at[contact->a];
        const body *b = partner & TERRAIN_PARTNER ? NULL : bodies_at(bodies, partner);
        if (contact->in_manifold || a->flags & BODY_SHAPE)
            continue; // shapes/results.c reports the hits of shapes
        const float closing = vec_dot(b ? vec_sub(a->velocity, b->velocity) : a->velocity, contact->normal);
        if (!((a->flags | (b ? b->flags : 0)) & BODY_REPORTS_HITS) || !is_new_hit(stepper, band, i, closing))
            continue;
        const uint32_t material = b ? SILT_AIR : material_toward(bodies->terrain, a, contact->normal);
        sl_report_hit(stepper, &band->hits, a, b,
                      (impact){vec_scale(contact->normal, -1), closing, contact->restitution, material});
        if (b)
            sl_report_hit(stepper, &band->hits, b, a,
                          (impact){contact->normal, closing, contact->restitution, material});
    }
}
