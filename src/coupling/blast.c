#include "coupling/blast.h"

#include "base/abi.h"
#include "base/sort.h"
#include "bodies/query/overlap.h"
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
    crater crater;
    ARRAY(uint64_t) slots; // of the bodies within reach
} explosion;

// In px/s: what the blast gives to matter of density 1 at its centre.
static float push_speed(const silt_blast *blast)
{
    return blast->push * blast->speed * blast->radius;
}

static float exposure_of(const explosion *explosion, const body *body)
{
    return 1 - body_distance(body, explosion->crater.center) / (PUSH_REACH * explosion->crater.radius);
}

static bool note_body(void *context, const body *body)
{
    explosion *explosion = context;
    return exposure_of(explosion, body) <= 0 ||
           ARRAY_PUSH(explosion->coupling->heap, explosion->slots, body->slot);
}

static silt_blast_hit push_body(const explosion *explosion, uint32_t slot)
{
    bodies *bodies = explosion->coupling->bodies;
    silt_blast_hit hit = {.body = bodies_id(bodies, slot),
                          .exposure = exposure_of(explosion, bodies_at(bodies, slot))};
    if (bodies_at(bodies, slot)->inverse_mass == 0)
        return hit;
    sl_bodies_wake(bodies, slot);
    body *body = bodies_at(bodies, slot);
    const float speed =
        push_speed(explosion->blast) * hit.exposure / max_f(bodies->cold.at[slot].density, LIGHTEST_BODY);
    const vec away = vec_unit_or(position_sub(body->at, explosion->crater.center), (vec){0, -1});
    body->velocity = vec_clamp(vec_add_scaled(body->velocity, away, speed), SILT_MAX_SPEED);
    hit.impulse = vec_scale(away, speed / body->inverse_mass);
    return hit;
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
    if (!sl_bodies_visit(coupling->bodies, box_around(crater->center, PUSH_REACH * crater->radius), note_body,
                         explosion))
        return FAIL_MEMORY();
    sl_sort_numbers(explosion->slots.at, explosion->slots.count);
    if (list.count) {
        *list.count = explosion->slots.count;
        TRY(sl_check_buffer(list.hits, list.stride, list.capacity, *list.count));
    }
    const vec vent = sl_find_vent(crater);
    packing ejecta = {0};
    TRY(sl_excavate(crater, explosion->blast, vent, removed, &ejecta));
    push_particles(explosion, vent);
    sl_add_staged_particles(coupling, &ejecta);
    for (uint32_t i = 0; i < explosion->slots.count; i++) {
        const silt_blast_hit hit = push_body(explosion, (uint32_t)explosion->slots.at[i]);
        if (list.count)
            sl_record_out(list.hits, list.stride, i, &hit, sizeof hit);
    }
    return SILT_OK;
}

silt_status sl_explode(coupling *coupling, const silt_blast *blast, silt_tally *removed, hit_list list)
{
    explosion explosion = {.coupling = coupling, .blast = blast};
    sl_crater_init(&explosion.crater, coupling, blast);
    const silt_status status = set_off(&explosion, removed, list);
    ARRAY_FREE(coupling->heap, explosion.slots);
    return status;
}

bool sl_detonate(coupling *coupling, cell pixel, float radius)
{
    silt_blast blast = sl_default_blast;
    blast.center = position_to_point(pixel_center(pixel));
    blast.radius = radius;
    return sl_explode(coupling, &blast, NULL, (hit_list){0}) == SILT_OK;
}

typedef struct detonator {
    coupling *coupling;
    bool failed;
} detonator;

static void detonate_pixel(void *context, cell pixel, float radius)
{
    detonator *detonator = context;
    detonator->failed |= !sl_detonate(detonator->coupling, pixel, radius);
}

bool sl_detonate_pixels(coupling *coupling)
{
    detonator detonator = {.coupling = coupling};
    sl_sand_visit_detonations(coupling->sand, detonate_pixel, &detonator);
    return !detonator.failed;
}
