// The public functions of particle.h.
#include "base/abi.h"
#include "coupling/exchange.h"
#include "world/world.h"

#include <string.h>

static silt_status fail_limit(const silt_world *world, uint32_t taken)
{
    return FAIL(SILT_ERROR_LIMIT, "the world holds at most %u particles, so only %u were added",
                world->config.particle_limit, taken);
}

static uint32_t room_left(const silt_world *world)
{
    return world->config.particle_limit - min_u(world->particles.living, world->config.particle_limit);
}

static silt_status check_matter(const silt_world *world, uint32_t material, silt_vec velocity)
{
    TRY(sl_materials_check_id(&world->terrain.materials, "material", material));
    if (material == SILT_AIR)
        return FAIL(SILT_ERROR_ARGUMENT, "a particle's material cannot be air");
    return sl_check_vec("velocity", velocity, MAX_PARTICLE_SPEED);
}

static silt_status read_particle(const silt_world *world, const void *given, particle_motion *motion,
                                 particle_payload *payload)
{
    silt_particle particle;
    memcpy(&particle, given, sizeof particle);
    TRY(sl_check_range("the position's x", particle.position.x, 0, world->config.width - 0.001));
    TRY(sl_check_range("the position's y", particle.position.y, 0, world->config.height - 0.001));
    TRY(check_matter(world, particle.material, particle.velocity));
    TRY(sl_check_range("color", particle.color, 0, SILT_MATERIAL_COLOR));
    TRY(sl_check_range("pixels", particle.pixels, 1, world->particles.size * world->particles.size));
    *motion = particle_at(position_from_point(particle.position), particle.velocity);
    uint32_t packed_color =
        sl_material_pixel(&world->terrain.materials, particle.material, particle_pixel(motion)).packed_color;
    if (particle.color != SILT_MATERIAL_COLOR)
        packed_color = (packed_color & ~(uint32_t)PACKED_RGB) | swap_red_blue(particle.color);
    *payload = (particle_payload){.packed_color = packed_color,
                                  .material = (uint8_t)particle.material,
                                  .pixels = (uint8_t)particle.pixels};
    return SILT_OK;
}

silt_status silt_particles_emit(silt_world *world, const silt_particle *particles, size_t stride,
                                uint32_t count, uint32_t *taken)
{
    ENTER(world);
    if (taken)
        *taken = 0;
    if (count > 0 && (!particles || stride < sizeof *particles))
        return FAIL(SILT_ERROR_ARGUMENT, "particles is null, or its stride is less than a particle");
    particle_motion motion;
    particle_payload payload;
    for (uint32_t i = 0; i < count; i++)
        if (read_particle(world, (const char *)particles + i * stride, &motion, &payload) != SILT_OK)
            return FAIL(SILT_ERROR_ARGUMENT, "particle %u: %s", i, silt_error_message());
    const uint32_t fitting = min_u(count, room_left(world));
    if (!sl_particles_reserve(&world->particles, fitting))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < fitting; i++)
        if (read_particle(world, (const char *)particles + i * stride, &motion, &payload) == SILT_OK)
            particles_add(&world->particles, motion, payload);
    if (taken)
        *taken = fitting;
    return fitting == count ? SILT_OK : fail_limit(world, fitting);
}

static vec given_velocity(const void *velocity, position at)
{
    (void)at;
    return *(const vec *)velocity;
}

// A rectangle of pixels to make particles of.
typedef struct harvest {
    silt_rect rect;
    box bounds;
    const uint8_t *mask;
    size_t pitch;
    packer packer;
} harvest;

// The pixels of a row that a lift takes, or that a fill fills.
static uint64_t choose_row(const silt_world *world, const harvest *harvest, int32_t left, int32_t y)
{
    const terrain *terrain = &world->terrain;
    const uint64_t within = y < harvest->bounds.y1 ? bit_span(0, harvest->bounds.x1 - left) : 0;
    if (harvest->packer.material != SILT_AIR)
        return within & ~terrain_bits(terrain, MASK_SOLID, left, y);
    pixel row[TILE];
    sl_terrain_read_row(terrain, (cell){left, y}, TILE, row);
    uint64_t chosen = 0;
    EACH_BIT (x, within) {
        const bool wanted = !harvest->mask || harvest->mask[(size_t)(y - harvest->rect.y) * harvest->pitch +
                                                            (size_t)(left + x - harvest->rect.x)];
        if (wanted && row[x].packed_color & PACKED_DESTRUCTIBLE &&
            terrain->materials.kinds[row[x].material] != SILT_KIND_GAS)
            chosen |= bit(x);
    }
    return chosen;
}

typedef bool strip_action(coupling *coupling, const packer *packer, strip_choice *choice);

// Goes from the bottom up, so that what is left over at the limit is on top.
static bool each_strip(silt_world *world, const harvest *harvest, strip_action *act)
{
    const box bounds = harvest->bounds;
    const int32_t size = world->particles.size;
    for (int32_t y = bounds.y0 + ((bounds.y1 - bounds.y0 - 1) & -size);
         y >= bounds.y0 && !box_is_empty(bounds); y -= size) {
        for (int32_t x = bounds.x0; x < bounds.x1; x += TILE) {
            strip_choice choice = {.origin = {x, y}, .size = size};
            for (int32_t row = 0; row < size; row++)
                choice.rows[row] = choose_row(world, harvest, x, y + row);
            if (!act(&world->coupling, &harvest->packer, &choice))
                return false;
        }
    }
    return true;
}

static bool pack_and_own(coupling *coupling, const packer *packer, strip_choice *choice)
{
    return sl_own_strip(coupling->terrain, choice) && sl_pack_strip(coupling, packer, choice);
}

// Packs the pixels without removing any. If memory runs out, it takes the particles back.
static silt_status pack(silt_world *world, const harvest *harvest, strip_action *act, bool keep,
                        uint32_t *taken)
{
    particles *particles = &world->particles;
    const uint32_t count = particles->motions.count;
    world->heap.refused = false;
    const bool whole = each_strip(world, harvest, act);
    *taken = world->heap.refused ? 0 : particles->motions.count - count;
    if (world->heap.refused || !keep) {
        particles->living -= particles->motions.count - count;
        particles->motions.count = particles->payloads.count = count;
    }
    return world->heap.refused ? FAIL_MEMORY() : whole ? SILT_OK : fail_limit(world, *taken);
}

static silt_status check_area(box bounds)
{
    if (!box_is_empty(bounds) &&
        (int64_t)(bounds.x1 - bounds.x0) * (bounds.y1 - bounds.y0) > SILT_MAX_IMAGE_AREA)
        return FAIL(SILT_ERROR_ARGUMENT, "one fill or lift covers at most %d pixels", SILT_MAX_IMAGE_AREA);
    return SILT_OK;
}

silt_status silt_particles_fill(silt_world *world, silt_rect rect, uint32_t material, silt_vec velocity,
                                uint32_t *taken)
{
    ENTER(world);
    uint32_t unwanted;
    taken = taken ? taken : &unwanted;
    *taken = 0;
    TRY(sl_check_rect(rect));
    TRY(check_matter(world, material, velocity));
    const harvest harvest = {
        .rect = rect,
        .bounds = box_intersect(box_from_rect(rect), world->terrain.bounds),
        .packer = {material, given_velocity, &velocity, world->config.particle_limit, NULL}};
    TRY(check_area(harvest.bounds));
    return pack(world, &harvest, sl_pack_strip, true, taken);
}

silt_status silt_terrain_lift(silt_world *world, silt_rect rect, const uint8_t *mask, size_t pitch,
                              silt_vec velocity, silt_tally *lifted)
{
    ENTER(world);
    TRY(sl_check_rect(rect));
    TRY(sl_check_vec("velocity", velocity, MAX_PARTICLE_SPEED));
    if (mask && pitch < (size_t)rect.width)
        return FAIL(SILT_ERROR_ARGUMENT, "pitch is %zu bytes, less than a row of %d pixels", pitch,
                    rect.width);
    harvest harvest = {rect,
                       box_intersect(box_from_rect(rect), world->terrain.bounds),
                       mask,
                       pitch,
                       {SILT_AIR, given_velocity, &velocity, world->config.particle_limit, NULL}};
    TRY(check_area(harvest.bounds));
    // A rehearsal takes all the memory.
    uint32_t taken;
    if (pack(world, &harvest, pack_and_own, false, &taken) == SILT_ERROR_MEMORY)
        return SILT_ERROR_MEMORY;
    if (lifted)
        *lifted = (silt_tally){0};
    harvest.packer.tally = lifted;
    const silt_status status = pack(world, &harvest, sl_lift_strip, true, &taken);
    sl_world_after_edit(world);
    return status;
}

static bool is_within(const particles *particles, uint32_t index, box pixels)
{
    return particles->payloads.at[index].pixels > 0 &&
           box_holds(pixels, particle_pixel(&particles->motions.at[index]));
}

silt_status silt_particles_count(const silt_world *world, silt_rect rect, uint32_t *count,
                                 silt_tally *carried)
{
    REQUIRE(world);
    TRY(sl_check_rect(rect));
    const particles *particles = &world->particles;
    uint32_t found = 0;
    if (carried)
        *carried = (silt_tally){0};
    for (uint32_t i = 0; i < particles->motions.count; i++) {
        if (!is_within(particles, i, box_from_rect(rect)))
            continue;
        found++;
        if (carried)
            carried->pixels[particles->payloads.at[i].material] += particles->payloads.at[i].pixels;
    }
    if (count)
        *count = found;
    return SILT_OK;
}

silt_status silt_particles_drain(silt_world *world, silt_rect rect, silt_tally *removed)
{
    uint32_t count;
    TRY(silt_particles_count(world, rect, &count, removed));
    particles *particles = &world->particles;
    for (uint32_t i = 0; i < particles->motions.count; i++)
        if (is_within(particles, i, box_from_rect(rect)))
            particles_take_pixels(particles, i, particles->payloads.at[i].pixels);
    return SILT_OK;
}

silt_status silt_particles_read(const silt_world *world, silt_rect rect, silt_particle *particles,
                                size_t stride, uint32_t capacity, uint32_t *count)
{
    REQUIRE(count);
    TRY(silt_particles_count(world, rect, count, NULL));
    TRY(sl_check_buffer(particles, stride, capacity, *count));
    const struct particles *own = &world->particles;
    for (uint32_t i = 0, written = 0; i < own->motions.count; i++) {
        if (!is_within(own, i, box_from_rect(rect)))
            continue;
        const particle_payload payload = own->payloads.at[i];
        const silt_particle particle = {position_to_point(particle_position(&own->motions.at[i])),
                                        own->motions.at[i].velocity, swap_red_blue(payload.packed_color),
                                        payload.material, payload.pixels};
        sl_record_out(particles, stride, written++, &particle, sizeof particle);
    }
    return SILT_OK;
}

silt_status silt_particles_push(silt_world *world, silt_point center, float radius, silt_vec velocity)
{
    ENTER(world);
    TRY(sl_check_point("center", center));
    TRY(sl_check_range("radius", radius, 0, 4.0 * SILT_MAX_WORLD_SIZE));
    TRY(sl_check_vec("velocity", velocity, MAX_PARTICLE_SPEED));
    sl_push_particles(&world->coupling, world->particles.motions.count, position_from_point(center), radius,
                      velocity, 0);
    return SILT_OK;
}

void silt_blast_init(silt_blast *blast, size_t size, silt_point center, float radius)
{
    silt_blast defaults = sl_default_blast;
    defaults.center = center;
    defaults.radius = radius;
    sl_struct_out(blast, size, &defaults, sizeof defaults);
}

silt_status silt_explode(silt_world *world, const silt_blast *blast, silt_tally *removed,
                         silt_blast_hit *hits, size_t stride, uint32_t capacity, uint32_t *hit_count)
{
    ENTER(world);
    silt_blast whole = sl_default_blast;
    TRY(sl_struct_in("blast", &whole, sizeof whole, blast));
    TRY(sl_check_point("center", whole.center));
    TRY(sl_check_range("radius", whole.radius, 0.01F, 4096));
    TRY(sl_check_range("debris", whole.debris, 0, 1));
    TRY(sl_check_range("power", whole.power, 0, 1));
    TRY(sl_check_range("speed", whole.speed, 0, 100));
    TRY(sl_check_range("push", whole.push, 0, 100));
    hit_list list = {.hits = hits, .stride = stride, .capacity = capacity};
    list.count = hit_count;
    TRY(sl_explode(&world->coupling, &whole, removed, list));
    sl_world_after_edit(world);
    return SILT_OK;
}
