// Reading bodies and particles as floats, measured from a camera.
#include "base/abi.h"
#include "world/world.h"

typedef struct gathering {
    const silt_world *world;
    position camera;
    box view;
    silt_sprite *sprites; // null while they are only counted
    size_t stride;
    uint32_t count;
} gathering;

static void add_sprite(gathering *gathering, const silt_sprite *sprite)
{
    if (gathering->sprites)
        sl_record_out(gathering->sprites, gathering->stride, gathering->count, sprite, sizeof *sprite);
    gathering->count++;
}

static bool add_body(void *context, const body *body)
{
    gathering *gathering = context;
    if (!gathering->sprites) {
        gathering->count++; // without the cache misses of looking up its colour and id
        return true;
    }
    const bodies *bodies = &gathering->world->bodies;
    const vec at = position_sub(body->at, gathering->camera);
    add_sprite(gathering, &(silt_sprite){.position = at,
                                         .previous_position = vec_sub(at, body->moved),
                                         .radius = body->radius,
                                         .angle = body->angle,
                                         .color = bodies->cold.at[body->slot].color,
                                         .body = bodies_id(bodies, body->slot)});
    return true;
}

static void gather_bodies(gathering *gathering)
{
    sl_bodies_visit_except(&gathering->world->bodies, BODY_SENSOR, gathering->view, add_body, gathering);
}

static void gather_particles(gathering *gathering)
{
    const particles *particles = &gathering->world->particles;
    const box centers = box_grow(gathering->view, particles->size);
    for (uint32_t i = 0; i < particles->motions.count; i++) {
        const particle_motion *motion = &particles->motions.at[i];
        const particle_payload payload = particles->payloads.at[i];
        if (payload.pixels == 0 || !box_holds(centers, particle_pixel(motion)))
            continue;
        const vec at = position_sub(particle_position(motion), gathering->camera);
        const vec before = vec_add_scaled(at, motion->velocity, -gathering->world->config.step_seconds);
        add_sprite(gathering, &(silt_sprite){.position = at,
                                             .previous_position = before,
                                             .radius = sqrtf((float)payload.pixels / PI),
                                             .color = swap_red_blue(payload.packed_color),
                                             .material = payload.material});
    }
}

static silt_status read_sprites(const silt_world *world, void (*gather)(gathering *), silt_point camera,
                                silt_rect view, silt_sprite *sprites, size_t stride, uint32_t capacity,
                                uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    TRY(sl_check_point("camera", camera));
    TRY(sl_check_rect(view));
    gathering gathering = {world, position_from_point(camera), box_from_rect(view), NULL, stride, 0};
    gather(&gathering);
    *count = gathering.count;
    TRY(sl_check_buffer(sprites, stride, capacity, *count));
    gathering.sprites = sprites;
    gathering.count = 0;
    gather(&gathering);
    return SILT_OK;
}

silt_status silt_bodies_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                     silt_sprite *sprites, size_t stride, uint32_t capacity, uint32_t *count)
{
    return read_sprites(world, gather_bodies, camera, view, sprites, stride, capacity, count);
}

silt_status silt_particles_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                        silt_sprite *sprites, size_t stride, uint32_t capacity,
                                        uint32_t *count)
{
    return read_sprites(world, gather_particles, camera, view, sprites, stride, capacity, count);
}
