#include "coupling/blast.h"

#include "base/abi.h"
#include "base/sort.h"
#include "bodies/control.h"
#include "bodies/query/overlap.h"
#include "bodies/query/shape_distance.h"
#include "coupling/aftermath.h"
#include "coupling/charge.h"
#include "coupling/destruction/carve.h"
#include "coupling/destruction/collapse.h"
#include "coupling/ejecta.h"
#include "particles/area.h"

static const float PUSH_REACH = 2;        // radii
static const float LIGHTEST_BODY = 0.25F; // a body of lower density is thrown no faster
// The fraction of its push with which a blast in particle liquid also drives that toward the vent. Pressure
// cancels most of a push that is only outward, since liquid cannot expand.
static const float VENT_PUSH = 0.7F;

const silt_blast sl_default_blast = {
    .struct_size = sizeof(silt_blast), .radius = 20, .debris = 0.3F, .power = 0.5F, .speed = 5, .push = 1};

typedef struct explosion {
    coupling *coupling;
    const silt_blast *blast;
    uint32_t material; // the explosive that went off, or air
    crater crater;
    ARRAY(uint64_t) slots; // of the bodies within reach
    blast_hit_array hits;  // on those that were there before the blast
} explosion;

// In px/s: what the blast gives to matter of density 1 at its centre.
static float push_speed(const silt_blast *blast)
{
    return blast->push * blast->speed * blast->radius;
}

static float exposure_of(const explosion *explosion, const body *body)
{
    const position center = explosion->crater.center;
    const float reach = PUSH_REACH * explosion->crater.radius;
    if (!(body->flags & BODY_SHAPE))
        return 1 - body_distance(body, center) / reach;
    const pose pose = pose_of(explosion->coupling->bodies, body);
    shape_point nearest;
    return sl_shape_nearest(pose.shape, world_to_picture(&pose, center), reach, &nearest)
               ? 1 - nearest.distance / reach
               : 0;
}

static bool note_body(void *context, const body *body)
{
    explosion *explosion = context;
    return exposure_of(explosion, body) <= 0 ||
           ARRAY_PUSH(explosion->coupling->heap, explosion->slots, body->slot);
}

// Each pixel of a shape is pushed by itself, so a large one is only nudged, and one that is hit at an end
// spins.
static vec push_shape(const explosion *explosion, uint32_t slot)
{
    bodies *bodies = explosion->coupling->bodies;
    const float strength =
        push_speed(explosion->blast) * min_f(bodies->cold.at[slot].density / LIGHTEST_BODY, 1);
    const blast_load load = sl_blast_load(bodies, bodies_at(bodies, slot), explosion->crater.center,
                                          PUSH_REACH * explosion->crater.radius, strength);
    sl_body_apply_impulse(bodies, slot, load.impulse, load.angular_impulse);
    return load.impulse;
}

// Returns the impulse.
static vec push_body(const explosion *explosion, uint32_t slot)
{
    bodies *bodies = explosion->coupling->bodies;
    if (bodies_at(bodies, slot)->inverse_mass == 0)
        return (vec){0, 0};
    if (bodies_shape(bodies, slot))
        return push_shape(explosion, slot);
    sl_bodies_wake(bodies, slot);
    body *body = bodies_at(bodies, slot);
    const float speed = push_speed(explosion->blast) * exposure_of(explosion, body) /
                        max_f(bodies->cold.at[slot].density, LIGHTEST_BODY);
    const vec away = vec_unit_or(position_sub(body->at, explosion->crater.center), (vec){0, -1});
    body->velocity = vec_clamp(vec_add_scaled(body->velocity, away, speed), SILT_MAX_SPEED);
    return vec_scale(away, speed / body->inverse_mass);
}

// Both the slots and the hits are in order of slot.
static void push_bodies(const explosion *explosion)
{
    for (uint32_t i = 0, next = 0; i < explosion->slots.count; i++) {
        const uint32_t slot = (uint32_t)explosion->slots.at[i];
        const vec impulse = push_body(explosion, slot);
        while (next < explosion->hits.count && (uint32_t)explosion->hits.at[next].body < slot)
            next++;
        if (next < explosion->hits.count &&
            explosion->hits.at[next].body == bodies_id(explosion->coupling->bodies, slot))
            explosion->hits.at[next].impulse = impulse;
    }
}

// False means no memory, and then the list is empty.
static bool find_bodies(explosion *explosion)
{
    const crater *crater = &explosion->crater;
    explosion->slots.count = 0;
    if (!sl_bodies_visit(explosion->coupling->bodies, box_around(crater->center, PUSH_REACH * crater->radius),
                         note_body, explosion)) {
        explosion->slots.count = 0;
        return false;
    }
    sl_sort_numbers(explosion->slots.at, explosion->slots.count);
    return true;
}

static silt_status list_hits(explosion *explosion, hit_list list)
{
    const bodies *bodies = explosion->coupling->bodies;
    const uint32_t count = explosion->slots.count;
    if (list.count) {
        *list.count = count;
        TRY(sl_check_buffer(list.hits, list.stride, list.capacity, count));
    }
    if (!ARRAY_RESIZE(bodies->heap, explosion->hits, count) ||
        !sl_blast_log_reserve(&explosion->coupling->blast_log, bodies->heap, count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < explosion->hits.count; i++) {
        const uint32_t slot = (uint32_t)explosion->slots.at[i];
        explosion->hits.at[i] = (silt_blast_hit){.body = bodies_id(bodies, slot),
                                                 .exposure = exposure_of(explosion, bodies_at(bodies, slot)),
                                                 .user_data = bodies->cold.at[slot].user_data};
    }
    return SILT_OK;
}

// Breaks shapes and drops what the crater has cut loose, so that the pieces feel the push. False means no
// memory.
static bool break_things(explosion *explosion, silt_tally *removed)
{
    coupling *coupling = explosion->coupling;
    const bool had_shapes = coupling->bodies->shapes.count > 0;
    bool whole = sl_blast_shapes(coupling, &explosion->crater, explosion->blast, removed);
    whole &= sl_drop_loose_pieces(coupling);
    if (had_shapes || coupling->bodies->shapes.count > 0)
        whole &= find_bodies(explosion);
    return whole;
}

static void push_particles(const explosion *explosion, vec vent)
{
    const coupling *coupling = explosion->coupling;
    const crater *crater = &explosion->crater;
    const cell center = position_pixel(crater->center);
    const float speed = push_speed(explosion->blast);
    const bool submerged = box_holds(coupling->terrain->bounds, center) &&
                           sl_particles_liquid_at(coupling->particles, center) != SILT_AIR;
    sl_particles_push(coupling->particles, crater->center, PUSH_REACH * crater->radius,
                      vec_scale(vent, submerged ? VENT_PUSH * speed : 0), speed);
}

static silt_status set_off(explosion *explosion, silt_tally *removed, hit_list list)
{
    const coupling *coupling = explosion->coupling;
    const crater *crater = &explosion->crater;
    if (!sl_reserve_flash(explosion->coupling) || !find_bodies(explosion))
        return FAIL_MEMORY();
    TRY(list_hits(explosion, list));
    const vec vent = sl_find_vent(crater);
    packing ejecta = {0};
    TRY(sl_excavate(crater, explosion->blast, vent, removed, &ejecta));
    push_particles(explosion, vent);
    sl_add_staged_particles(coupling, &ejecta);
    bool whole = break_things(explosion, removed);
    whole &= sl_leave_fire(explosion->coupling, crater, explosion->blast);
    push_bodies(explosion);
    const logged_blast logged = {.center = crater->center,
                                 .radius = explosion->blast->radius,
                                 .material = explosion->material,
                                 .hit_count = explosion->hits.count};
    sl_blast_log_add(&explosion->coupling->blast_log, logged, explosion->hits.at);
    for (uint32_t i = 0; list.count && list.hits && i < explosion->hits.count; i++)
        sl_record_out(list.hits, list.stride, i, &explosion->hits.at[i], sizeof(silt_blast_hit));
    return whole ? SILT_OK
                 : FAIL(SILT_ERROR_MEMORY,
                        "out of memory: the blast left a shape whole, a piece in place, or no fire");
}

silt_status sl_explode(coupling *coupling, const silt_blast *blast, uint32_t material, silt_tally *removed,
                       hit_list list)
{
    explosion explosion = {.coupling = coupling, .blast = blast, .material = material};
    sl_crater_init(&explosion.crater, coupling, blast);
    const silt_status status = set_off(&explosion, removed, list);
    ARRAY_FREE(coupling->heap, explosion.slots);
    ARRAY_FREE(coupling->heap, explosion.hits);
    return status;
}

bool sl_detonate(coupling *coupling, cell pixel, float radius, uint32_t material)
{
    const silt_blast blast = sl_blast_of_charge(coupling, sl_default_blast, pixel, radius);
    return sl_explode(coupling, &blast, material, NULL, (hit_list){0}) == SILT_OK;
}

typedef struct detonator {
    coupling *coupling;
    bool failed;
} detonator;

static void detonate_pixel(void *context, cell pixel, float radius, uint32_t material)
{
    detonator *detonator = context;
    detonator->failed |= !sl_detonate(detonator->coupling, pixel, radius, material);
}

bool sl_detonate_pixels(coupling *coupling)
{
    detonator detonator = {.coupling = coupling};
    sl_sand_visit_detonations(coupling->sand, detonate_pixel, &detonator);
    return !detonator.failed;
}
