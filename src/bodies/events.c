// Events. Each block appends to a list of its own, and the lists are joined and sorted at the end of the
// step.
#include "bodies/stepper.h"

enum {
    SLOT_BITS = 24, // in the key that orders events, under the generation and the kind
    KIND_SHIFT = SLOT_BITS + 32
};

// A contact remembers only its last substep. One that bore earlier in the step remembers this, which moves
// nothing, or a body that is driven against a wall would strike it anew in every step.
static const float TOKEN_IMPULSE = 1e-12F;

silt_event sl_bodies_event(const bodies *bodies, uint32_t kind, const body *subject, const body *other)
{
    return (silt_event){.kind = kind,
                        .body = bodies_id(bodies, subject->slot),
                        .other = other ? bodies_id(bodies, other->slot) : 0,
                        .user_data = bodies->cold.at[subject->slot].user_data,
                        .other_user_data = other ? bodies->cold.at[other->slot].user_data : 0,
                        .point = position_to_point(subject->at)};
}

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

// Contacts do not keep their pixel, as few are ever reported.
static uint32_t material_toward(const terrain *terrain, const body *body, vec direction)
{
    push_vector pushes[MAX_PUSHES];
    const uint32_t count = sl_terrain_push_vectors(terrain, body->at, body->radius, CONTACT_MARGIN, pushes);
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = vec_dot(pushes[i].normal, direction) < vec_dot(pushes[best].normal, direction) ? i : best;
    return count > 0 ? terrain_surface(terrain, pushes[best].pixel) : SILT_AIR;
}

// A contact is a hit in the one step in which it first bears, however its gap and the substeps fall.
static bool is_struck(const stepper *stepper, const band *band, uint32_t index, float closing)
{
    if (closing <= stepper->bounce_threshold)
        return false;
    const contact *contact = &band->contacts.at[index];
    const f32x4 after = stepper->velocities.at[contact->a] - stepper->velocities.at[contact->b];
    float *borne = &awake_set(stepper)->contact_cache.at[band->first_cached + index].normal;
    if (closes_gap(stepper, closing, contact->separation) &&
        vec_dot((vec){after[0], after[1]}, contact->normal) < closing / 2)
        *borne = max_f(*borne, TOKEN_IMPULSE);
    return *borne > 0 && contact->impulses.normal == 0;
}

// The bodies' records still hold the velocities from before the solver.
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
        const float closing = vec_dot(b ? vec_sub(a->velocity, b->velocity) : a->velocity, contact->normal);
        if (!((a->flags | (b ? b->flags : 0)) & BODY_REPORTS_HITS) || !is_struck(stepper, band, i, closing))
            continue;
        const uint32_t material = b ? SILT_AIR : material_toward(bodies->terrain, a, contact->normal);
        sl_report_hit(stepper, &band->hits, a, b,
                      (impact){vec_scale(contact->normal, -1), closing, contact->restitution, material});
        if (b)
            sl_report_hit(stepper, &band->hits, b, a,
                          (impact){contact->normal, closing, contact->restitution, material});
    }
}

bool sl_open_outboxes(stepper *stepper, uint32_t count)
{
    if (!ARRAY_RESERVE_ZEROED(stepper->bodies->heap, stepper->outboxes, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        stepper->outboxes.at[i].events.count = stepper->outboxes.at[i].overlaps.count = 0;
    return true;
}

void sl_append_events(heap *heap, event_array *to, const event_array *from)
{
    if (from->count == 0 || !ARRAY_RESERVE(heap, *to, (size_t)to->count + from->count))
        return;
    memcpy(to->at + to->count, from->at, from->count * sizeof *from->at);
    to->count += from->count;
}

void sl_sort_events(stepper *stepper, event_array *events)
{
    heap *heap = stepper->bodies->heap;
    const uint32_t count = events->count;
    if (count < 2 || !ARRAY_RESERVE(heap, stepper->event_order, 2 * (size_t)count) ||
        !ARRAY_RESIZE(heap, stepper->spare_events, count))
        return;
    sort_entry *order = stepper->event_order.at;
    for (uint32_t i = 0; i < count; i++) {
        const silt_event *event = &events->at[i];
        order[i] = (sort_entry){
            (uint64_t)event->kind << KIND_SHIFT | event->body >> 32 << SLOT_BITS | (uint32_t)event->body, i};
    }
    sl_sort(order, count, order + count);
    for (uint32_t i = 0; i < count; i++)
        stepper->spare_events.at[i] = events->at[order[i].value];
    SWAP(*events, stepper->spare_events);
}

void sl_bodies_sort_events(bodies *bodies)
{
    sl_sort_events(bodies->stepper, &bodies->events);
}
