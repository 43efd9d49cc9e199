// Explosions.
#include "base/abi.h"
#include "base/random.h"
#include "base/sort.h"
#include "coupling/exchange.h"
#include "terrain/edit.h"

// A blast that throws no more pixels of ground than this throws each alone, in its own colour.
static const float FINEST_DEBRIS = 40000;
static const float LIGHTEST_BODY = 0.25F; // a body of lower density is thrown no faster
static const float PUSH_REACH = 2;        // radii

const silt_blast sl_default_blast = {
    .struct_size = sizeof(silt_blast), .radius = 20, .debris = 0.3F, .power = 0.5F, .speed = 5, .push = 1};

typedef struct explosion {
    coupling *coupling;
    const silt_blast *blast;
    position center;
    uint64_t key;
    float reach_squared[SILT_MAX_MATERIALS]; // within which each material is removed
    ARRAY(sort_entry) bodies;                // slots
} explosion;

static bool removes(const explosion *explosion, cell at, pixel value)
{
    const vec offset = position_sub(pixel_center(at), explosion->center);
    return value.packed_color & PACKED_DESTRUCTIBLE &&
           vec_dot(offset, offset) <= explosion->reach_squared[value.material];
}

static bool is_explosive(const explosion *explosion, pixel value)
{
    return explosion->coupling->terrain->materials.defs[value.material].blast_radius > 0;
}

static void carve_row(const void *context, cell first, int32_t count, pixel *row)
{
    const explosion *explosion = context;
    for (int32_t i = 0; i < count; i++) {
        const cell at = {first.x + i, first.y};
        if (removes(explosion, at, row[i]))
            row[i] = sl_material_pixel(&explosion->coupling->terrain->materials,
                                       is_explosive(explosion, row[i]) ? SILT_FIRE : SILT_AIR, at);
    }
}

static vec debris_velocity(const void *context, position at)
{
    const explosion *explosion = context;
    const cell pixel = position_pixel(at);
    const uint64_t random = random_at(explosion->key, pixel.x, pixel.y);
    const vec outward = vec_unit_or(position_sub(at, explosion->center), (vec){0, -1});
    const vec scattered = vec_add_scaled(outward, vec_perp(outward), 0.25F * random_signed(random));
    return vec_scale(scattered, explosion->blast->speed * explosion->blast->radius *
                                    (1 + 0.4F * random_signed(random >> 16)));
}

// Counts what will be removed from a strip, and makes particles of the share that flies.
static void throw_strip(const explosion *explosion, cell origin, silt_tally *removed)
{
    coupling *coupling = explosion->coupling;
    const int32_t size = coupling->particles->size;
    const bool fine = PI * square(explosion->blast->radius) * explosion->blast->debris <= FINEST_DEBRIS;
    const packer packer = {
        .velocity = debris_velocity, .context = explosion, .limit = coupling->config->particle_limit};
    const chance flies = chance_of(explosion->blast->debris);
    strip_choice squares = {.origin = origin, .size = size};
    for (int32_t y = 0; y < size; y++) {
        pixel row[TILE];
        strip_choice grains = {.origin = {origin.x, origin.y + y}, .size = 1};
        sl_terrain_read_row(coupling->terrain, grains.origin, TILE, row);
        for (int32_t x = 0; x < TILE; x++) {
            const cell at = {origin.x + x, origin.y + y};
            if (!removes(explosion, at, row[x]))
                continue;
            removed->pixels[row[x].material]++;
            const uint32_t kind = coupling->terrain->materials.kinds[row[x].material];
            const int32_t grain = fine && kind != SILT_KIND_LIQUID ? 1 : size;
            if (kind != SILT_KIND_GAS && !is_explosive(explosion, row[x]) &&
                happens(flies, random_at(~explosion->key, at.x & -grain, at.y & -grain)))
                *(grain == size ? &squares.rows[y] : &grains.rows[0]) |= bit(x);
        }
        sl_pack_strip(coupling, &packer, &grains);
    }
    sl_pack_strip(coupling, &packer, &squares);
}

// Throws the debris and carves the crater, or with no memory does neither.
static silt_status excavate(const explosion *explosion, silt_tally *removed)
{
    coupling *coupling = explosion->coupling;
    particles *particles = coupling->particles;
    const uint32_t count = particles->motions.count, living = particles->living;
    const box bounds =
        box_intersect(box_around(explosion->center, explosion->blast->radius), coupling->terrain->bounds);
    const bool refused_before = coupling->heap->refused;
    coupling->heap->refused = false;
    for (int32_t y = bounds.y0 & -particles->size; y < bounds.y1; y += particles->size)
        for (int32_t x = bounds.x0 & -TILE; x < bounds.x1; x += TILE)
            if (terrain_page(coupling->terrain, x >> TILE_SHIFT, y >> TILE_SHIFT) != coupling->terrain->air)
                throw_strip(explosion, (cell){x, y}, removed);
    const edit carving = {.bounds = bounds, .only_removes = true, .context = explosion, .rewrite = carve_row};
    const silt_status status =
        coupling->heap->refused ? FAIL_MEMORY() : sl_terrain_edit(coupling->terrain, &carving);
    coupling->heap->refused = coupling->heap->refused || refused_before;
    if (status != SILT_OK) {
        particles->motions.count = particles->payloads.count = count;
        particles->living = living;
    }
    return status;
}

static float exposure_of(const explosion *explosion, const body *body)
{
    const float gap = max_f(vec_length(position_sub(body->at, explosion->center)) - body->radius, 0);
    return 1 - gap / (PUSH_REACH * explosion->blast->radius);
}

static bool note_body(void *context, const body *body)
{
    explosion *explosion = context;
    return exposure_of(explosion, body) <= 0 ||
           ARRAY_PUSH(explosion->coupling->heap, explosion->bodies, (sort_entry){.key = body->slot});
}

static silt_status find_bodies(explosion *explosion)
{
    coupling *coupling = explosion->coupling;
    if (!sl_bodies_visit(coupling->bodies,
                         box_around(explosion->center, PUSH_REACH * explosion->blast->radius), note_body,
                         explosion) ||
        !ARRAY_RESERVE(coupling->heap, explosion->bodies, 2 * explosion->bodies.count + 1))
        return FAIL_MEMORY();
    sl_sort(explosion->bodies.at, explosion->bodies.count, explosion->bodies.at + explosion->bodies.count);
    return SILT_OK;
}

static silt_blast_hit push_body(const explosion *explosion, uint32_t slot)
{
    bodies *bodies = explosion->coupling->bodies;
    const silt_blast *blast = explosion->blast;
    silt_blast_hit hit = {.body = bodies_id(bodies, slot),
                          .exposure = exposure_of(explosion, bodies_at(bodies, slot))};
    if (bodies_at(bodies, slot)->inverse_mass == 0)
        return hit;
    sl_bodies_wake(bodies, slot);
    body *body = bodies_at(bodies, slot);
    const float speed = blast->push * blast->speed * blast->radius * hit.exposure /
                        max_f(bodies->cold.at[slot].density, LIGHTEST_BODY);
    const vec gain = vec_scale(vec_unit_or(position_sub(body->at, explosion->center), (vec){0, -1}), speed);
    body->velocity = vec_clamp(vec_add(body->velocity, gain), SILT_MAX_SPEED);
    hit.impulse = vec_scale(gain, 1 / body->inverse_mass);
    return hit;
}

static silt_status set_off(explosion *explosion, silt_tally *removed, hit_list list)
{
    coupling *coupling = explosion->coupling;
    const silt_blast *blast = explosion->blast;
    TRY(find_bodies(explosion));
    if (list.count) {
        *list.count = explosion->bodies.count;
        TRY(sl_check_buffer(list.hits, list.stride, list.capacity, *list.count));
    }
    const uint32_t older = coupling->particles->motions.count;
    silt_tally tally = {0};
    TRY(excavate(explosion, &tally));
    if (removed)
        *removed = tally;
    sl_push_particles(coupling, older, explosion->center, PUSH_REACH * blast->radius, (vec){0, 0},
                      blast->push * blast->speed * blast->radius);
    for (uint32_t i = 0; i < explosion->bodies.count; i++) {
        const silt_blast_hit hit = push_body(explosion, (uint32_t)explosion->bodies.at[i].key);
        if (list.count)
            sl_record_out(list.hits, list.stride, i, &hit, sizeof hit);
    }
    return SILT_OK;
}

silt_status sl_explode(coupling *coupling, const silt_blast *blast, silt_tally *removed, hit_list list)
{
    explosion explosion = {
        .coupling = coupling, .blast = blast, .center = position_from_point(blast->center)};
    explosion.key = hash_join(coupling->config->seed, *coupling->step);
    for (uint32_t id = 0; id < coupling->terrain->materials.count; id++) {
        const float excess = coupling->terrain->materials.defs[id].hardness - blast->power;
        const float fraction = excess > 0 ? 1 - excess / (1 - blast->power) : 1;
        explosion.reach_squared[id] = fraction > 0 ? square(fraction * blast->radius) : -1;
    }
    const silt_status status = set_off(&explosion, removed, list);
    ARRAY_FREE(coupling->heap, explosion.bodies);
    return status;
}

void sl_detonate(void *coupling, cell pixel, float radius)
{
    silt_blast blast = sl_default_blast;
    blast.center = position_to_point(pixel_center(pixel));
    blast.radius = radius;
    (void)sl_explode(coupling, &blast, NULL, (hit_list){0}); // the step reports a lack of memory
}

void sl_push_particles(coupling *coupling, uint32_t count, position center, float radius, vec uniform,
                       float outward)
{
    particles *particles = coupling->particles;
    const box bounds = box_around(center, radius);
    for (uint32_t i = 0; i < count; i++) {
        particle_motion *motion = &particles->motions.at[i];
        if (particles->payloads.at[i].pixels == 0 || !box_holds(bounds, particle_pixel(motion)))
            continue;
        const vec offset = position_sub(particle_position(motion), center);
        const float distance = vec_length(offset);
        if (distance >= radius)
            continue;
        const vec gain =
            vec_add_scaled(uniform, vec_unit_or(offset, (vec){0, -1}), outward * (1 - distance / radius));
        motion->velocity = vec_clamp(vec_add(motion->velocity, gain), MAX_PARTICLE_SPEED);
        particles->payloads.at[i].rest_steps = 0;
    }
}
