#include "coupling/colliders.h"

#include "base/sort.h"
#include "bodies/footprint/nearby.h"
#include "bodies/solver/sleep.h"
#include "coupling/disc_collider.h"
#include "coupling/drag.h"
#include "coupling/polygon_collider.h"
#include "coupling/seepage.h"
#include "coupling/settle.h"

enum {
    IMMERSIONS_PER_BLOCK = 64,
    MASK_REACH = 2 // cells of the grid: how far a mask may spread beyond its body
};

// In px. A body that moves further than this in one step may pass particles by. The limit keeps one bullet
// from widening every search.
static const float MAX_TIGHT_MOVE = 32;

// In px: how far particles may enter a pebble. The grid lets liquid through between two that touch, so
// particles must pass too, or they would pile up there.
static const float PORE_DEPTH = 0.6F;
// It is at most this fraction of the radius, so that a small pebble still stops particles.
static const float MAX_PORE_FRACTION = 0.25F;

// In px. The box of a search leaves room for bodies to deflect particles, and pebbles need this much less.
static const int32_t PEBBLE_SLACK = 4;

// One search for the bodies in a box.
typedef struct collider_search {
    const coupling *coupling;
    box pixels;
    colliders *found;
    pebbles *pebbles;                    // null before the bodies have moved
    uint32_t awake_found, awake_pebbles; // how many in each list are awake; those come first
} collider_search;

// The velocity that a free body would have at the end of the step without particle liquid.
static vec unhindered_velocity(const coupling *coupling, const body *body)
{
    vec acceleration = coupling->config->gravity;
    if (body->flags & BODY_HAS_FORCES) {
        const cold_data *cold = &coupling->bodies->cold.at[body->slot];
        acceleration =
            vec_add_scaled(vec_scale(acceleration, cold->gravity_scale), cold->force, body->inverse_mass);
    }
    return vec_clamp(vec_add_scaled(body->velocity, acceleration, coupling->config->step_seconds),
                     SILT_MAX_SPEED);
}

static void add_corners(const collider_search *search, const body *body, collider *made)
{
    const coupling *coupling = search->coupling;
    const footprint footprint = footprint_of(coupling->bodies, body);
    made->inverse_inertia = made->inverse_mass > 0 ? body_inverse_inertia(coupling->bodies, body) : 0;
    const float torque = search->pebbles ? 0 : coupling->bodies->cold.at[body->slot].torque;
    made->spin = body->spin + torque * made->inverse_inertia * coupling->config->step_seconds;
    made->geometry = PICK_KERNEL(coupling->jobs, &sl_polygon_geometry);
    made->form = footprint.pose.shape;
    made->turn = footprint.pose.turn;
    made->turned = search->pebbles ? footprint.turned : (vec){1, 0};
}

// The list must have room.
static void add_collider(const collider_search *search, const body *body, set_name set)
{
    const coupling *coupling = search->coupling;
    const bool free = body->inverse_mass > 0 && set == SET_AWAKE, after_step = search->pebbles;
    collider *made = &search->found->at[search->found->count++];
    *made = (collider){.at = body->at,
                       .velocity = free && !after_step ? unhindered_velocity(coupling, body) : body->velocity,
                       .moved = after_step ? body->moved : (vec){0, 0},
                       .inverse_mass = free ? body->inverse_mass : 0,
                       .extent = body_extent(body),
                       .slot = body->slot,
                       .porous = body_is_pebble(coupling->bodies, body),
                       .fixed = body->inverse_mass == 0,
                       .geometry = PICK_KERNEL(coupling->jobs, &sl_disc_geometry)};
    if (body_has_corners(body))
        add_corners(search, body, made);
}

static bool reaches(const body *body, float reach, box pixels)
{
    return !box_is_empty(box_intersect(box_around(body->at, reach), pixels));
}

static bool add_masked(void *context, body_group group)
{
    collider_search *search = context;
    if (!ARRAY_RESERVE(search->coupling->heap, *search->found, search->found->count + group.count))
        return false;
    const float cell_width = 2 * (float)search->coupling->particles->size;
    for (uint32_t i = 0; i < group.count; i++) {
        const body *body = group.at[i];
        if (body_has_corners(body) ||
            reaches(body, disc_mask_reach(body_extent(body), cell_width), search->pixels))
            add_collider(search, body, group.set);
    }
    if (group.set == SET_AWAKE)
        search->awake_found = search->found->count;
    return true;
}

static float distance_moved(const body *body)
{
    return max_f(fabsf(body->moved.x), fabsf(body->moved.y));
}

static pebble pebble_of(const body *body, cell origin)
{
    const float radius = body->radius - min_f(PORE_DEPTH, body->radius * MAX_PORE_FRACTION);
    return (pebble){.center =
                        vec_add_scaled(position_sub(body->at, pixel_corner(origin)), body->moved, -0.5F),
                    .radius = radius,
                    .inverse_squared_radius = 1 / square(radius),
                    .slot = body->slot,
                    .moved = body->moved,
                    .velocity = body->velocity};
}

static bool add_moved(void *context, body_group group)
{
    collider_search *search = context;
    const coupling *coupling = search->coupling;
    pebbles *pebbles = search->pebbles;
    if (!ARRAY_RESERVE(coupling->heap, pebbles->list, pebbles->list.count + group.count))
        return false;
    for (uint32_t i = 0; i < group.count; i++) {
        const body *body = group.at[i];
        if (body_is_pebble(coupling->bodies, body)) {
            pebbles->list.at[pebbles->list.count] = pebble_of(body, pebbles->origin);
            pebbles->list.count +=
                reaches(body, body->radius + distance_moved(body), box_grow(search->pixels, -PEBBLE_SLACK));
            continue;
        }
        // A body may carry a particle as far as it moves itself, into the way of another that moves as far.
        if (!reaches(body, body_extent(body) + 2 * distance_moved(body), search->pixels))
            continue;
        if (!ARRAY_RESERVE(coupling->heap, *search->found, search->found->count + 1))
            return false;
        add_collider(search, body, group.set);
    }
    if (group.set == SET_AWAKE) {
        search->awake_found = search->found->count;
        search->awake_pebbles = pebbles->list.count;
    }
    return true;
}

static bool collider_precedes(const void *first, const void *second)
{
    return ((const collider *)first)->slot < ((const collider *)second)->slot;
}

static bool pebble_precedes(const void *first, const void *second)
{
    return ((const pebble *)first)->slot < ((const pebble *)second)->slot;
}

static bool find_colliders(const collider_source *source, box pixels, colliders *found, pebbles *apart)
{
    collider_search search = {
        .coupling = source->context, .pixels = pixels, .found = found, .pebbles = apart};
    if (apart)
        apart->origin = (cell){pixels.x0, pixels.y0};
    const bool whole = sl_visit_nearby(search.coupling->bodies, box_grow(pixels, source->margin),
                                       apart ? add_moved : add_masked, &search);
    // Sums over the bodies need a fixed order, and only the awake ones have one.
    if (search.awake_found + 1 < found->count)
        sl_sort_in_place(found->at + search.awake_found, sizeof(collider), found->count - search.awake_found,
                         collider_precedes);
    if (apart && search.awake_pebbles + 1 < apart->list.count)
        sl_sort_in_place(apart->list.at + search.awake_pebbles, sizeof(pebble),
                         apart->list.count - search.awake_pebbles, pebble_precedes);
    return whole;
}

static collider_source make_source(const coupling *coupling, int32_t margin)
{
    if (coupling->particles->living > 0 && !set_is_sorted(&coupling->bodies->sets[SET_AWAKE]))
        sl_bodies_sort(coupling->bodies, SET_AWAKE);
    return (collider_source){.find = coupling->bodies->count > 0 ? find_colliders : NULL,
                             .context = coupling,
                             .margin = margin,
                             .slot_count = coupling->bodies->places.count};
}

collider_source sl_colliders_before_step(const coupling *coupling)
{
    const int32_t cell_width = 2 * coupling->particles->size;
    return make_source(coupling, coupling->bodies->shapes.count > 0
                                     ? MASK_REACH * cell_width
                                     : (int32_t)disc_mask_reach(0, (float)cell_width) + 1);
}

// A pebble may leave particles behind, so it does not widen the search.
collider_source sl_colliders_after_step(const coupling *coupling)
{
    const body_set *awake = &coupling->bodies->sets[SET_AWAKE];
    float farthest = 0;
    for (const body *body = awake->bodies.at; body < ARRAY_END(awake->bodies); body++)
        if (!(body->flags & (BODY_REMOVED | BODY_INTANGIBLE)) && !body_is_pebble(coupling->bodies, body))
            farthest = max_f(farthest, distance_moved(body) + 1);
    return make_source(coupling, 2 * (int32_t)min_f(farthest, MAX_TIGHT_MOVE));
}

typedef struct feeling {
    const coupling *coupling;
    bool may_drain; // nothing would wake a floating sleeper when the particles drained away
} feeling;

static void feel_immersions(void *context, uint32_t block)
{
    const feeling *job = context;
    const coupling *coupling = job->coupling;
    const span own =
        block_span(block, IMMERSIONS_PER_BLOCK, sl_particles_immersion_count(coupling->particles));
    // The bodies lie scattered in memory, so they are all asked for before the first is needed.
    const immersion *wetting[IMMERSIONS_PER_BLOCK];
    uint32_t count = 0;
    for (uint32_t i = own.first; i < own.end; i++) {
        const immersion *liquid = sl_particles_immersion(coupling->particles, i);
        if (!liquid || bodies_set_of(coupling->bodies, liquid->slot) != SET_AWAKE)
            continue;
        __builtin_prefetch(bodies_at(coupling->bodies, liquid->slot));
        __builtin_prefetch(&coupling->bodies->cold.at[liquid->slot].force);
        wetting[count++] = liquid;
    }
    for (uint32_t i = 0; i < count; i++) {
        const immersion *liquid = wetting[i];
        body *body = bodies_at(coupling->bodies, liquid->slot);
        if (job->may_drain && body->inverse_mass > 0)
            keep_awake(coupling->bodies, body);
        if (body->inverse_mass == 0 || body->flags & BODY_AFLOAT)
            continue;
        const immersion felt = sl_add_seepage(coupling, body, liquid);
        sl_apply_immersion(coupling, body, &felt, (float_spring){.confinement = 1});
    }
}

void sl_feel_particles(coupling *coupling)
{
    const uint32_t count = sl_particles_immersion_count(coupling->particles);
    feeling job = {coupling, count > 0 && !sl_all_are_stuck(coupling->particles)};
    for (uint32_t i = 0; i < count && job.may_drain && coupling->bodies->sets[SET_ASLEEP].living > 0; i++) {
        const immersion *liquid = sl_particles_immersion(coupling->particles, i);
        if (liquid && bodies_set_of(coupling->bodies, liquid->slot) == SET_ASLEEP &&
            bodies_at(coupling->bodies, liquid->slot)->inverse_mass > 0)
            sl_bodies_wake(coupling->bodies, liquid->slot);
    }
    sl_jobs_run(coupling->jobs, "coupling.forces", feel_immersions, &job,
                divide_up(count, IMMERSIONS_PER_BLOCK));
}
