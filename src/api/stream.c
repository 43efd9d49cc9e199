// The public functions of stream.h.
#include "api/arguments.h"
#include "render/sprites.h"
#include "state/region.h"

silt_status silt_world_set_memory_budget(silt_world *world, uint64_t bytes)
{
    REQUIRE(world);
    world->terrain.pages.budget = bytes;
    sl_world_meet_budget(world);
    return SILT_OK;
}

silt_status silt_world_get_memory(const silt_world *world, silt_memory *memory, size_t size)
{
    REQUIRE(world);
    REQUIRE(memory);
    const page_store *store = &world->terrain.pages;
    const uint64_t bytes = world->heap.bytes;
    const silt_memory figures = {
        .bytes = bytes,
        .budget = store->budget,
        .excess = bytes > store->budget ? bytes - store->budget : 0,
        .plain_tiles = store->plain_count,
        .packed_tiles = store->packed_count,
        .packed_bytes = store->packed_bytes,
        .checkpoints = world->checkpoints.count,
    };
    sl_record_out(memory, size, 0, &figures, sizeof figures);
    return SILT_OK;
}

silt_status silt_world_set_active_regions(silt_world *world, const silt_rect *regions, uint32_t count)
{
    REQUIRE(world);
    if (count > SILT_MAX_ACTIVE_REGIONS)
        return FAIL(SILT_ERROR_LIMIT, "a world has at most %d active regions", SILT_MAX_ACTIVE_REGIONS);
    if (count > 0)
        REQUIRE(regions);
    for (uint32_t i = 0; i < count; i++)
        if (sl_check_rect(regions[i]) != SILT_OK)
            return FAIL(SILT_ERROR_ARGUMENT, "region %u: %s", i, silt_error_message());
    if (!ARRAY_RESIZE(&world->heap, world->active_regions, count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++)
        world->active_regions.at[i] = regions[i];
    return SILT_OK;
}

silt_status silt_world_get_active_regions(const silt_world *world, silt_rect *regions, uint32_t capacity,
                                          uint32_t *count)
{
    REQUIRE(world);
    return sl_records_out(regions, sizeof *regions, capacity, count, world->active_regions.at,
                          sizeof *regions, world->active_regions.count);
}

silt_status silt_region_export(silt_world *world, silt_rect region, void *buffer, size_t capacity,
                               size_t *size)
{
    ENTER(world);
    REQUIRE(size);
    if (capacity > 0)
        REQUIRE(buffer);
    TRY(sl_check_region(world, region));
    return sl_region_export(world, region, buffer, capacity, size);
}

silt_status silt_region_drop(silt_world *world, silt_rect region, uint32_t filler)
{
    ENTER(world);
    TRY(sl_check_region(world, region));
    TRY(sl_materials_check_id(&world->terrain.materials, "filler", filler));
    if (world->terrain.materials.kinds[filler] > SILT_KIND_SOLID)
        return FAIL(SILT_ERROR_ARGUMENT, "filler is %s, which is neither air nor a solid",
                    world->terrain.materials.defs[filler].name);
    return sl_region_drop(world, region, filler);
}

silt_status silt_region_import(silt_world *world, int32_t x, int32_t y, const void *bytes, size_t size)
{
    ENTER(world);
    REQUIRE(bytes);
    return sl_region_import(world, (cell){x, y}, bytes, size);
}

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
