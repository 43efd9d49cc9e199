#include "bodies/contacts/resistance.h"

#include "base/sort.h"
#include "bodies/contacts/cache.h"

static bool slot_precedes(const void *first, const void *second)
{
    return ((const resistance *)first)->slot < ((const resistance *)second)->slot;
}

bool sl_add_resistance(bodies *bodies, body *body, resistance resistance)
{
    if (!ARRAY_PUSH(bodies->heap, bodies->resistances, resistance))
        return false;
    body->flags |= BODY_RESISTED;
    return true;
}

void sl_sort_resistances(bodies *bodies)
{
    sl_sort_in_place(bodies->resistances.at, sizeof(resistance), bodies->resistances.count, slot_precedes);
}

void sl_clear_resistances(bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->resistances.count; i++)
        if (bodies->places.at[bodies->resistances.at[i].slot] != NO_PLACE)
            bodies_at(bodies, bodies->resistances.at[i].slot)->flags &= (uint16_t)~BODY_RESISTED;
    bodies->resistances.count = 0;
}

const resistance *sl_resistance_of(const bodies *bodies, const body *body)
{
    const resistance *resistance = bodies->resistances.at;
    for (uint32_t count = bodies->resistances.count; count > 1; count -= count / 2)
        resistance += resistance[count / 2].slot <= body->slot ? count / 2 : 0;
    return resistance;
}

void sl_add_resistance_contact(const stepper *stepper, band *band, uint32_t index)
{
    const bodies *bodies = stepper->bodies;
    const body *body = &awake_set(stepper)->bodies.at[index];
    const resistance *resistance = sl_resistance_of(bodies, body);
    // It is not warm started, because its direction and its strength change from one step to the next.
    band->contacts.at[band->contacts.count++] = (contact){
        .a = index,
        .b = band->ground,
        .normal = resistance->direction,
        .friction = bodies->surfaces.at[body->slot].friction_root * sqrtf(resistance->friction),
        .max_impulse = resistance->max_force * stepper->substep_seconds,
        .impulses.partner = RESISTANCE_PARTNER,
    };
}

terrain_load sl_terrain_load(const bodies *bodies, const body *body, const step_rules *rules)
{
    terrain_load load = {0};
    vec net = {0, 0};
    float total = 0;
    for (uint32_t i = 0; i < body->cached_count; i++) {
        const cached_contact *cached = &bodies->sets[SET_AWAKE].contact_cache.at[body->first_cached + i];
        if (cached->partner == RESISTANCE_PARTNER) {
            load.yielding = true;
        } else if (cached->partner & TERRAIN_PARTNER) {
            net = vec_add_scaled(net, partner_normal(cached->partner), -cached->normal);
            total += cached->normal;
        }
    }
    // The contacts of a wedged body cancel, but their rounded directions do not, so the net impulse is
    // believed only in so far as it is greater than the part that cancels.
    const float length = vec_length(net), certain = length - (total - length);
    if (certain > 0)
        load.force = vec_scale(net, certain / length * (float)rules->substeps / rules->seconds);
    return load;
}
