#include "coupling/colliders.h"

#include "base/sort.h"
#include "coupling/drag.h"

typedef struct finding {
    const coupling *coupling;
    colliders *found;
    float seconds; // of free motion to add
} finding;

static vec weight_of(const coupling *coupling, const body *body)
{
    return vec_scale(coupling->config->gravity, coupling->bodies->cold.at[body->slot].gravity_scale);
}

static bool add_obstacle(void *context, const body *body)
{
    const finding *finding = context;
    const coupling *coupling = finding->coupling;
    const bool free = body->inverse_mass > 0 && bodies_set_of(coupling->bodies, body->slot) == SET_AWAKE;
    const vec pull = vec_add_scaled(weight_of(coupling, body), coupling->bodies->cold.at[body->slot].force,
                                    body->inverse_mass);
    const collider seen = {
        body->at,
        vec_clamp(vec_add_scaled(body->velocity, pull, free ? finding->seconds : 0), SILT_MAX_SPEED),
        body->radius, free ? body->inverse_mass : 0, body->slot};
    return ARRAY_PUSH(coupling->terrain->heap, *finding->found, seen);
}

static bool slot_precedes(const void *first, const void *second)
{
    return ((const collider *)first)->slot < ((const collider *)second)->slot;
}

static void find_obstacles(finding finding, box pixels)
{
    sl_bodies_visit(finding.coupling->bodies, pixels, add_obstacle, &finding);
    // Bodies that are not yet in the grid come in no fixed order, and sums over them must.
    sl_sort_in_place(finding.found->at, sizeof(collider), finding.found->count, slot_precedes);
}

static void find_before_step(const void *context, box pixels, colliders *found)
{
    const coupling *coupling = context;
    find_obstacles((finding){coupling, found, coupling->config->step_seconds}, pixels);
}

static void find_after_step(const void *coupling, box pixels, colliders *found)
{
    find_obstacles((finding){coupling, found, 0}, pixels);
}

collider_source sl_colliders_before_step(const coupling *coupling)
{
    return (collider_source){coupling->bodies->count > 0 ? find_before_step : NULL, coupling,
                             coupling->bodies->places.count};
}

collider_source sl_colliders_after_step(const coupling *coupling)
{
    return (collider_source){coupling->bodies->count > 0 ? find_after_step : NULL, coupling,
                             coupling->bodies->places.count};
}

void sl_feel_particles(void *context, const immersion *immersion)
{
    coupling *coupling = context;
    if (bodies_at(coupling->bodies, immersion->slot)->inverse_mass == 0)
        return;
    // Nothing would wake a floating sleeper when the particles drained away.
    sl_bodies_wake(coupling->bodies, immersion->slot);
    body *body = bodies_at(coupling->bodies, immersion->slot);
    if (!(body->flags & BODY_AFLOAT))
        sl_apply_immersion(coupling, body, immersion, (float_spring){0, 1});
}
