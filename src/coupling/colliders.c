#include "coupling/colliders.h"

#include "base/sort.h"
#include "coupling/disc_collider.h"
#include "coupling/drag.h"
#include "coupling/polygon_collider.h"
#include "coupling/seepage.h"
#include "coupling/settle.h"

enum {
    IMMERSIONS_PER_BLOCK = 64
};

// In px. A body that moves further than this in one step may pass particles by. The limit keeps one bullet
// from widening every search.
static const float MAX_TIGHT_MOVE = 32;

// One search for the bodies in a box.
typedef struct collider_search {
    const coupling *coupling;
    box pixels;
    bool after_step;
    colliders *found;
} collider_search;

static collider collider_of(const collider_search *search, const body *body)
{
    const coupling *coupling = search->coupling;
    const bool free = body->inverse_mass > 0 && bodies_set_of(coupling->bodies, body->slot) == SET_AWAKE;
    vec velocity = body->velocity;
    if (free && !search->after_step) {
        const cold_data *cold = &coupling->bodies->cold.at[body->slot];
        const vec weight = vec_scale(coupling->config->gravity, cold->gravity_scale);
        const vec acceleration = vec_add_scaled(weight, cold->force, body->inverse_mass);
        velocity =
            vec_clamp(vec_add_scaled(velocity, acceleration, coupling->config->step_seconds), SILT_MAX_SPEED);
    }
    collider made = {.at = body->at,
                     .velocity = velocity,
                     .moved = search->after_step ? body->moved : (vec){0, 0},
                     .inverse_mass = free ? body->inverse_mass : 0,
                     .extent = body_extent(body),
                     .slot = body->slot,
                     .porous = body_is_pebble(coupling->bodies, body),
                     .fixed = body->inverse_mass == 0,
                     .geometry = PICK_KERNEL(coupling->jobs, &sl_disc_geometry)};
    if (!body_has_corners(body))
        return made;
    const footprint footprint = footprint_of(coupling->bodies, body);
    made.inverse_inertia = free ? body_inverse_inertia(coupling->bodies, body) : 0;
    const float torque = search->after_step ? 0 : coupling->bodies->cold.at[body->slot].torque;
    made.spin = body->spin + torque * made.inverse_inertia * coupling->config->step_seconds;
    made.geometry = &sl_polygon_geometry;
    made.form = footprint.pose.shape;
    made.turn = footprint.pose.turn;
    made.turned = search->after_step ? footprint.turned : (vec){1, 0};
    return made;
}

static float distance_moved(const body *body)
{
    return max_f(fabsf(body->moved.x), fabsf(body->moved.y));
}

static bool add_collider(void *context, const body *body)
{
    const collider_search *search = context;
    // A body may carry a particle as far as it moves itself, into the way of another that moves as far.
    const float reach = body_extent(body) + (search->after_step ? 2 * distance_moved(body) : 0);
    return box_is_empty(box_intersect(box_around(body->at, reach), search->pixels)) ||
           ARRAY_PUSH(search->coupling->heap, *search->found, collider_of(search, body));
}

static bool slot_precedes(const void *first, const void *second)
{
    return ((const collider *)first)->slot < ((const collider *)second)->slot;
}

static bool find_colliders(collider_search search, int32_t margin)
{
    const bodies *bodies = search.coupling->bodies;
    const bool whole = sl_bodies_visit(bodies, box_grow(search.pixels, margin), add_collider, &search);
    // Sums over the bodies need a fixed order. The awake ones have one, and come first.
    uint32_t awake = search.found->count;
    while (awake > 0 && bodies_set_of(bodies, search.found->at[awake - 1].slot) != SET_AWAKE)
        awake--;
    if (awake < search.found->count)
        sl_sort_in_place(search.found->at + awake, sizeof(collider), search.found->count - awake,
                         slot_precedes);
    return whole;
}

static void order_awake_bodies(const coupling *coupling)
{
    if (coupling->particles->living > 0 && !set_is_sorted(&coupling->bodies->sets[SET_AWAKE]))
        sl_bodies_sort(coupling->bodies, SET_AWAKE);
}

static bool find_before_step(const collider_source *source, box pixels, colliders *found)
{
    return find_colliders((collider_search){source->context, pixels, false, found}, source->margin);
}

static bool find_after_step(const collider_source *source, box pixels, colliders *found)
{
    return find_colliders((collider_search){source->context, pixels, true, found}, source->margin);
}

collider_source sl_colliders_before_step(const coupling *coupling)
{
    order_awake_bodies(coupling);
    return (collider_source){.find = coupling->bodies->count > 0 ? find_before_step : NULL,
                             .context = coupling,
                             .slot_count = coupling->bodies->places.count};
}

collider_source sl_colliders_after_step(const coupling *coupling)
{
    order_awake_bodies(coupling);
    const body_set *awake = &coupling->bodies->sets[SET_AWAKE];
    float farthest = 0;
    for (uint32_t i = 0; i < awake->bodies.count; i++)
        farthest = max_f(farthest, distance_moved(&awake->bodies.at[i]));
    return (collider_source){.find = coupling->bodies->count > 0 ? find_after_step : NULL,
                             .context = coupling,
                             .margin = 2 * (int32_t)min_f(farthest + 1, MAX_TIGHT_MOVE),
                             .slot_count = coupling->bodies->places.count};
}

static void feel_immersions(void *context, uint32_t block)
{
    const coupling *coupling = context;
    const span own =
        block_span(block, IMMERSIONS_PER_BLOCK, sl_particles_immersion_count(coupling->particles));
    for (uint32_t i = own.first; i < own.end; i++) {
        const immersion *liquid = sl_particles_immersion(coupling->particles, i);
        if (!liquid || bodies_set_of(coupling->bodies, liquid->slot) != SET_AWAKE)
            continue;
        body *body = bodies_at(coupling->bodies, liquid->slot);
        if (body->inverse_mass == 0 || body->flags & BODY_AFLOAT)
            continue;
        const immersion felt = sl_add_seepage(coupling, body, liquid);
        sl_apply_immersion(coupling, body, &felt, (float_spring){.confinement = 1});
    }
}

void sl_feel_particles(coupling *coupling)
{
    const uint32_t count = sl_particles_immersion_count(coupling->particles);
    // Nothing would wake a floating sleeper when the particles drained away.
    const bool may_drain = count > 0 && !sl_all_are_stuck(coupling->particles);
    for (uint32_t i = 0; i < count && may_drain; i++) {
        const immersion *liquid = sl_particles_immersion(coupling->particles, i);
        if (liquid && bodies_at(coupling->bodies, liquid->slot)->inverse_mass > 0)
            sl_bodies_wake(coupling->bodies, liquid->slot);
    }
    sl_jobs_run(coupling->jobs, "coupling.forces", feel_immersions, coupling,
                divide_up(count, IMMERSIONS_PER_BLOCK));
}
