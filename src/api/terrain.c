// The public functions of terrain.h.
#include "api/arguments.h"
#include "base/random.h"
#include "coupling/destruction/carve.h"
#include "terrain/islands.h"
#include "terrain/paint.h"
#include "terrain/tile_rects.h"
#include "terrain/transfer.h"

// Pixels. The search for islands needs working memory in proportion to its area.
static const double MAX_ISLAND_SEARCH_AREA = 0x1p28;

static silt_brush default_brush(uint32_t material)
{
    return (silt_brush){.struct_size = sizeof(silt_brush), .material = material, .fill = 1};
}

void silt_brush_init(silt_brush *brush, size_t size, uint32_t material)
{
    const silt_brush defaults = default_brush(material);
    sl_struct_out(brush, size, &defaults, sizeof defaults);
}

static uint64_t wet_bits(const void *particles, int32_t x, int32_t y)
{
    return sl_particles_wet_bits(particles, x, y);
}

static silt_status paint(silt_world *world, box bounds, const disc *within, const silt_brush *given)
{
    silt_brush brush = default_brush(SILT_AIR);
    TRY(sl_struct_in("brush", &brush, sizeof brush, given));
    TRY(sl_materials_check_id(&world->terrain.materials, "material", brush.material));
    TRY(sl_check_range("fill", brush.fill, 0, 1));
    TRY(sl_check_range("set_flags", brush.set_flags, 0, SILT_PIXEL_FLAGS));
    TRY(sl_check_range("clear_flags", brush.clear_flags, 0, SILT_PIXEL_FLAGS));
    // Two partial fills of one area pick different pixels, unless they are the same fill at the same time.
    const uint64_t key = hash_join(hash_join(~world->config.seed, world->step), brush.material);
    // A held brush would otherwise pack more liquid into its own stream in every step.
    const bool liquid = world->terrain.materials.kinds[brush.material] == SILT_KIND_LIQUID;
    const occupancy occupied = {liquid ? wet_bits : NULL, &world->particles};
    TRY(sl_terrain_paint(&world->terrain, bounds, within, &brush, key, occupied));
    sl_world_after_edit(world);
    return SILT_OK;
}

silt_status silt_terrain_paint_rect(silt_world *world, silt_rect rect, const silt_brush *brush)
{
    ENTER(world);
    TRY(sl_check_rect(rect));
    return paint(world, box_from_rect(rect), NULL, brush);
}

silt_status silt_terrain_paint_circle(silt_world *world, silt_point center, float radius,
                                      const silt_brush *brush)
{
    ENTER(world);
    const disc disc = {center, radius};
    TRY(sl_check_circle(center, radius));
    return paint(world, sl_disc_bounds(disc), &disc, brush);
}

silt_status silt_terrain_dig(silt_world *world, silt_point center, float radius)
{
    ENTER(world);
    const disc disc = {center, radius};
    TRY(sl_check_circle(center, radius));
    TRY(sl_terrain_dig(&world->terrain, disc));
    const bool whole = sl_dig_shapes(&world->coupling, position_from_point(center), radius);
    sl_world_after_edit(world);
    return whole ? SILT_OK : FAIL(SILT_ERROR_MEMORY, "out of memory: a shape was not dug");
}

silt_status silt_terrain_remove_islands(silt_world *world, silt_rect rect, uint32_t size, uint32_t *removed)
{
    ENTER(world);
    TRY(sl_check_rect(rect));
    const box inside = box_intersect(box_from_rect(rect), world->terrain.bounds);
    uint32_t count = 0;
    if (!box_is_empty(inside)) {
        if ((double)(inside.x1 - inside.x0) * (inside.y1 - inside.y0) > MAX_ISLAND_SEARCH_AREA)
            return FAIL(SILT_ERROR_LIMIT, "islands are looked for in at most %.0f pixels at a time",
                        MAX_ISLAND_SEARCH_AREA);
        TRY(sl_terrain_remove_islands(&world->terrain, inside, size, &count));
        sl_world_after_edit(world);
    }
    if (removed)
        *removed = count;
    return SILT_OK;
}

static silt_status check_picture(silt_rect rect, const void *pixels, size_t pitch, size_t pixel_size)
{
    TRY(sl_check_rect(rect));
    REQUIRE(pixels);
    return sl_check_pitch(pitch, rect.width, pixel_size);
}

silt_status silt_terrain_read(const silt_world *world, silt_rect rect, silt_pixel *pixels, size_t pitch)
{
    REQUIRE(world);
    TRY(check_picture(rect, pixels, pitch, sizeof *pixels));
    sl_terrain_read_pixels(&world->terrain, box_from_rect(rect), pixels, pitch);
    return SILT_OK;
}

silt_status silt_terrain_read_rgba(const silt_world *world, silt_rect rect, uint8_t *rgba, size_t pitch)
{
    REQUIRE(world);
    TRY(check_picture(rect, rgba, pitch, sizeof(uint32_t)));
    sl_terrain_read_rgba(&world->terrain, box_from_rect(rect), rgba, pitch);
    return SILT_OK;
}

silt_status silt_terrain_write(silt_world *world, silt_rect rect, const silt_pixel *pixels, size_t pitch)
{
    ENTER(world);
    TRY(check_picture(rect, pixels, pitch, sizeof *pixels));
    TRY(sl_terrain_write_pixels(&world->terrain, box_from_rect(rect), pixels, pitch));
    sl_world_after_edit(world);
    return SILT_OK;
}

silt_status silt_terrain_take_changes(silt_world *world, silt_rect *rects, uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    REQUIRE(rects);
    REQUIRE(count);
    *count = sl_terrain_take_changed_rects(&world->terrain, rects, capacity);
    return SILT_OK;
}

silt_status silt_terrain_get_awake_tiles(const silt_world *world, silt_rect *rects, uint32_t capacity,
                                         uint32_t *count)
{
    REQUIRE(world);
    REQUIRE(count);
    *count = sl_terrain_awake_rects(&world->terrain, NULL);
    TRY(sl_check_buffer(rects, sizeof *rects, capacity, *count));
    sl_terrain_awake_rects(&world->terrain, rects);
    return SILT_OK;
}
