// Lists the bodies and the particles in view as sprites.
#include "render/sprites.h"

#include "base/abi.h"
#include "bodies/freezing.h"
#include "bodies/query/overlap.h"
#include "bodies/shapes/pose.h"
#include "particles/area.h"

typedef struct sprite_list {
    const silt_world *world;
    position camera;
    box view;
    silt_sprite *sprites; // This is null if the sprites are only being counted.
    size_t stride;
    uint32_t count;
} sprite_list;

static void add_sprite(sprite_list *list, const silt_sprite *sprite)
{
    if (list->sprites)
        sl_record_out(list->sprites, list->stride, list->count, sprite, sizeof *sprite);
    list->count++;
}

static bool add_body(void *context, const body *body)
{
    sprite_list *list = context;
    const bodies *bodies = &list->world->bodies;
    const pose pose = body->flags & BODY_SHAPE ? pose_of(bodies, body) : (struct pose){0};
    if (pose.shape && box_is_empty(box_intersect(pose_bounds(&pose), list->view)))
        return true;
    if (!list->sprites) {
        // Counting avoids the cache misses of looking up the body's colour and id.
        list->count++;
        return true;
    }
    const float turned = sl_body_is_frozen(bodies, body) ? 0 : body->spin * list->world->config.step_seconds;
    const vec at = position_sub(body->at, list->camera);
    add_sprite(list, &(silt_sprite){.position = at,
                                    .previous_position = vec_sub(at, body->moved),
                                    .radius = body->radius,
                                    .angle = body->angle,
                                    .color = bodies->cold.at[body->slot].color,
                                    .body = bodies_id(bodies, body->slot),
                                    .shape_key = pose.shape ? pose.shape->hash : 0,
                                    .shape_center = pose.shape ? pose.shape->mass.center : (vec){0, 0},
                                    .previous_angle = body->angle - turned,
                                    .is_shape = pose.shape != NULL});
    return true;
}

uint32_t sl_list_body_sprites(const silt_world *world, position camera, box view, silt_sprite *sprites,
                              size_t stride)
{
    sprite_list list = {world, camera, view, sprites, stride, 0};
    sl_bodies_visit_except(&world->bodies, BODY_SENSOR, view, add_body, &list);
    return list.count;
}

uint32_t sl_list_particle_sprites(const silt_world *world, position camera, box view, silt_sprite *sprites,
                                  size_t stride)
{
    sprite_list list = {world, camera, view, sprites, stride, 0};
    const box centers = box_grow(view, world->particles.size);
    for (const particles *particles = &world->particles; particles; particles = particles->frozen) {
        const float seconds = particles == &world->frozen_particles ? 0 : world->config.step_seconds;
        for (particle_search search = search_particles(particles, centers); next_particle(&search);) {
            const particle_motion *motion = &particles->motions.at[search.index];
            const particle_payload payload = particles->payloads.at[search.index];
            const vec at = position_sub(particle_position(motion), camera);
            const vec before = vec_add_scaled(at, motion->velocity, -seconds);
            add_sprite(&list, &(silt_sprite){.position = at,
                                             .previous_position = before,
                                             .radius = sqrtf((float)payload.pixels / PI),
                                             .color = swap_red_blue(payload.packed_color),
                                             .material = payload.material});
        }
    }
    return list.count;
}
