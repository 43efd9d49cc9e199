// The public functions of particle.h.
#include "api/arguments.h"
#include "coupling/aftermath.h"
#include "coupling/blast.h"
#include "coupling/rectangle.h"
#include "particles/area.h"

// px. A particle must lie this far inside the right and bottom edges, which is about one unit of its
// position.
static const double EDGE_MARGIN = 0.001;

// px. The lower limit keeps divisions by the radius finite, and the upper one is what silt_blast documents.
static const float MIN_BLAST_RADIUS = 0.01F, MAX_BLAST_RADIUS = 4096;

// A field that is added to silt_particle gets its default here, for programs whose stride leaves it out.
static const silt_particle DEFAULT_PARTICLE = {.color = SILT_MATERIAL_COLOR, .pixels = 1};

static uint32_t room_left(const silt_world *world)
{
    return world->config.particle_limit - min_u(world->particles.living, world->config.particle_limit);
}

static silt_status check_material_and_velocity(const silt_world *world, uint32_t material, silt_vec velocity)
{
    TRY(sl_materials_check_id(&world->terrain.materials, "material", material));
    if (material == SILT_AIR)
        return FAIL(SILT_ERROR_ARGUMENT, "a particle's material cannot be air");
    return sl_check_vec("velocity", velocity, MAX_PARTICLE_SPEED);
}

static silt_status read_particle(const silt_world *world, const silt_particle *particles, size_t stride,
                                 uint32_t index, particle_motion *motion, particle_payload *payload)
{
    silt_particle particle = DEFAULT_PARTICLE;
    sl_record_in(&particle, sizeof particle, particles, stride, index);
    TRY(sl_check_range("the position's x", particle.position.x, 0, world->config.width - EDGE_MARGIN));
    TRY(sl_check_range("the position's y", particle.position.y, 0, world->config.height - EDGE_MARGIN));
    TRY(check_material_and_velocity(world, particle.material, particle.velocity));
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
    TRY(sl_check_records("particles", particles, stride, MIN_SIZE_OF_PARTICLE, count));
    particle_motion motion;
    particle_payload payload;
    for (uint32_t i = 0; i < count; i++)
        if (read_particle(world, particles, stride, i, &motion, &payload) != SILT_OK)
            return FAIL(SILT_ERROR_ARGUMENT, "particle %u: %s", i, silt_error_message());
    const uint32_t fitting = min_u(count, room_left(world));
    if (!sl_particles_reserve(&world->particles, fitting))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < fitting; i++)
        if (read_particle(world, particles, stride, i, &motion, &payload) == SILT_OK)
            particles_add(&world->particles, motion, payload);
    if (taken)
        *taken = fitting;
    return fitting == count ? SILT_OK : sl_fail_particle_limit(&world->coupling, fitting);
}

static silt_status check_area(box bounds)
{
    if (!box_is_empty(bounds) &&
        (int64_t)(bounds.x1 - bounds.x0) * (bounds.y1 - bounds.y0) > SILT_MAX_IMAGE_AREA)
        return FAIL(SILT_ERROR_LIMIT, "one fill or lift covers at most %d pixels", SILT_MAX_IMAGE_AREA);
    return SILT_OK;
}

silt_status silt_particles_fill(silt_world *world, silt_rect rect, uint32_t material, silt_vec velocity,
                                uint32_t *taken)
{
    ENTER(world);
    uint32_t ignored;
    if (!taken)
        taken = &ignored;
    *taken = 0;
    TRY(sl_check_rect(rect));
    TRY(check_material_and_velocity(world, material, velocity));
    const box bounds = box_intersect(box_from_rect(rect), world->terrain.bounds);
    TRY(check_area(bounds));
    return sl_fill_rectangle(&world->coupling, bounds, material, velocity, taken);
}

silt_status silt_terrain_lift(silt_world *world, silt_rect rect, const uint8_t *mask, size_t pitch,
                              silt_vec velocity, silt_tally *lifted)
{
    ENTER(world);
    TRY(sl_check_rect(rect));
    TRY(sl_check_vec("velocity", velocity, MAX_PARTICLE_SPEED));
    if (mask)
        TRY(sl_check_pitch(pitch, rect.width, sizeof *mask));
    const box bounds = box_intersect(box_from_rect(rect), world->terrain.bounds);
    TRY(check_area(bounds));
    const silt_status status = sl_lift_rectangle(
        &world->coupling, bounds, (lift_mask){mask, pitch, {rect.x, rect.y}}, velocity, lifted);
    if (status != SILT_ERROR_MEMORY)
        sl_world_after_edit(world);
    return status;
}

silt_status silt_particles_count(const silt_world *world, silt_rect rect, uint32_t *count,
                                 silt_tally *carried)
{
    REQUIRE(world);
    TRY(sl_check_rect(rect));
    const uint32_t found = sl_particles_count_in_box(&world->particles, box_from_rect(rect), carried);
    if (count)
        *count = found;
    return SILT_OK;
}

silt_status silt_particles_drain(silt_world *world, silt_rect rect, silt_tally *removed)
{
    TRY(silt_particles_count(world, rect, NULL, removed));
    sl_particles_remove_in_box(&world->particles, box_from_rect(rect));
    return SILT_OK;
}

silt_status silt_particles_read(const silt_world *world, silt_rect rect, silt_particle *particles,
                                size_t stride, uint32_t capacity, uint32_t *count)
{
    REQUIRE(count);
    TRY(silt_particles_count(world, rect, count, NULL));
    TRY(sl_check_buffer(particles, stride, capacity, *count));
    uint32_t written = 0;
    for (const struct particles *stored = &world->particles; stored; stored = stored->frozen) {
        for (particle_search search = search_particles(stored, box_from_rect(rect));
             next_particle(&search);) {
            const uint32_t i = search.index;
            const particle_payload payload = stored->payloads.at[i];
            const silt_particle particle = {
                position_to_point(particle_position(&stored->motions.at[i])), stored->motions.at[i].velocity,
                swap_red_blue(payload.packed_color), payload.material, payload.pixels};
            sl_record_out(particles, stride, written++, &particle, sizeof particle);
        }
    }
    return SILT_OK;
}

silt_status silt_particles_push(silt_world *world, silt_point center, float radius, silt_vec velocity)
{
    ENTER(world);
    TRY(sl_check_circle(center, radius));
    TRY(sl_check_vec("velocity", velocity, MAX_PARTICLE_SPEED));
    sl_particles_push(&world->particles, position_from_point(center), radius, velocity, 0);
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
    TRY(sl_check_range("radius", whole.radius, MIN_BLAST_RADIUS, MAX_BLAST_RADIUS));
    TRY(sl_check_range("debris", whole.debris, 0, 1));
    TRY(sl_check_range("power", whole.power, 0, 1));
    TRY(sl_check_range("speed", whole.speed, 0, 100));
    TRY(sl_check_range("push", whole.push, 0, 100));
    TRY(sl_check_range("fire", whole.fire, 0, 1));
    TRY(sl_check_range("smoke", whole.smoke, 0, 1));
    TRY(sl_check_range("cut", whole.cut, 0, 2));
    hit_list list = {.hits = hits, .stride = stride, .capacity = capacity};
    list.count = hit_count;
    silt_status status = sl_explode(&world->coupling, &whole, SILT_AIR, removed, list);
    if (status == SILT_OK && whole.cut > 0 && !sl_cut_joints(&world->coupling, &world->joint_grid, &whole))
        status = FAIL(SILT_ERROR_MEMORY, "out of memory: the blast cut no joints");
    sl_world_after_edit(world);
    return status;
}
