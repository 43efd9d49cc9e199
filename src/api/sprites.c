// The public functions of stream.h that read sprites.
#include "render/sprites.h"

#include "api/arguments.h"

static silt_status read_sprites(const silt_world *world, sprite_lister *list, silt_point camera,
                                silt_rect view, silt_sprite *sprites, size_t stride, uint32_t capacity,
                                uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    TRY(sl_check_point("camera", camera));
    TRY(sl_check_rect(view));
    *count = list(world, position_from_point(camera), box_from_rect(view), NULL, 0);
    TRY(sl_check_buffer(sprites, stride, capacity, *count));
    list(world, position_from_point(camera), box_from_rect(view), sprites, stride);
    return SILT_OK;
}

silt_status silt_bodies_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                     silt_sprite *sprites, size_t stride, uint32_t capacity, uint32_t *count)
{
    return read_sprites(world, sl_list_body_sprites, camera, view, sprites, stride, capacity, count);
}

silt_status silt_particles_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                        silt_sprite *sprites, size_t stride, uint32_t capacity,
                                        uint32_t *count)
{
    return read_sprites(world, sl_list_particle_sprites, camera, view, sprites, stride, capacity, count);
}
