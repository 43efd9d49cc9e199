// The public functions of terrain.h.
#include "base/abi.h"
#include "base/random.h"
#include "terrain/edit.h"
#include "terrain/paint.h"
#include "world/world.h"

#include <string.h>

enum {
    FARTHEST_EDGE = 100000000, // of a rectangle, in px
    ROW_PIECE = 1024           // pixels read at a time
};

static const double LARGEST_DISC = 4.0 * SILT_MAX_WORLD_SIZE;

silt_status sl_check_rect(silt_rect rect)
{
    TRY(sl_check_range("the rectangle's x", rect.x, -FARTHEST_EDGE, FARTHEST_EDGE));
    TRY(sl_check_range("the rectangle's y", rect.y, -FARTHEST_EDGE, FARTHEST_EDGE));
    TRY(sl_check_range("the rectangle's width", rect.width, 0, FARTHEST_EDGE));
    return sl_check_range("the rectangle's height", rect.height, 0, FARTHEST_EDGE);
}

static silt_status check_disc(disc disc)
{
    TRY(sl_check_point("center", disc.center));
    return sl_check_range("radius", disc.radius, 0, LARGEST_DISC);
}

static silt_brush default_brush(uint32_t material)
{
    return (silt_brush){.struct_size = sizeof(silt_brush), .material = material, .fill = 1};
}

void silt_brush_init(silt_brush *brush, size_t size, uint32_t material)
{
    const silt_brush defaults = default_brush(material);
    sl_struct_out(brush, size, &defaults, sizeof defaults);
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
    TRY(sl_terrain_paint(&world->terrain, bounds, within, &brush, key));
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
    TRY(check_disc(disc));
    return paint(world, sl_disc_bounds(disc), &disc, brush);
}

silt_status silt_terrain_dig(silt_world *world, silt_point center, float radius)
{
    ENTER(world);
    const disc disc = {center, radius};
    TRY(check_disc(disc));
    TRY(sl_terrain_dig(&world->terrain, disc));
    sl_world_after_edit(world);
    return SILT_OK;
}

static silt_status check_picture(silt_rect rect, const void *pixels, size_t pitch, size_t pixel_size)
{
    TRY(sl_check_rect(rect));
    REQUIRE(pixels);
    if (pitch < (size_t)rect.width * pixel_size)
        return FAIL(SILT_ERROR_ARGUMENT, "pitch is %zu bytes, less than a row of %d pixels", pitch,
                    rect.width);
    return SILT_OK;
}

// Copies a rectangle out, as silt_pixels or as RGBA.
static silt_status read_pixels(const silt_world *world, silt_rect rect, uint8_t *out, size_t pitch,
                               size_t pixel_size)
{
    REQUIRE(world);
    TRY(check_picture(rect, out, pitch, pixel_size));
    for (int32_t y = 0; y < rect.height; y++) {
        uint8_t *next = out + (size_t)y * pitch;
        for (int32_t x = 0; x < rect.width; x += ROW_PIECE) {
            pixel row[ROW_PIECE];
            const int32_t count = min_i(rect.width - x, ROW_PIECE);
            sl_terrain_read_row(&world->terrain, (cell){rect.x + x, rect.y + y}, count, row);
            for (int32_t i = 0; i < count; i++, next += pixel_size) {
                const uint32_t opaque =
                    row[i].material == SILT_AIR ? 0 : row[i].packed_color | ~(uint32_t)PACKED_RGB;
                memcpy(next, pixel_size == sizeof(silt_pixel) ? &row[i].packed_color : &opaque,
                       sizeof opaque);
                if (pixel_size == sizeof(silt_pixel))
                    next[offsetof(silt_pixel, material)] = (uint8_t)row[i].material;
            }
        }
    }
    return SILT_OK;
}

silt_status silt_terrain_read(const silt_world *world, silt_rect rect, silt_pixel *pixels, size_t pitch)
{
    return read_pixels(world, rect, (uint8_t *)pixels, pitch, sizeof *pixels);
}

silt_status silt_terrain_read_rgba(const silt_world *world, silt_rect rect, uint8_t *rgba, size_t pitch)
{
    return read_pixels(world, rect, rgba, pitch, 4);
}

typedef struct picture {
    silt_rect rect;
    const silt_pixel *pixels;
    size_t pitch;
} picture;

static const silt_pixel *picture_at(const picture *picture, cell at)
{
    return (const silt_pixel *)((const char *)picture->pixels +
                                (size_t)(at.y - picture->rect.y) * picture->pitch) +
           (at.x - picture->rect.x);
}

static void write_row(const void *picture, cell first, int32_t count, pixel *row)
{
    const silt_pixel *given = picture_at(picture, first);
    for (int32_t i = 0; i < count; i++) {
        row[i] = (pixel){0, given[i].material};
        if (given[i].material != SILT_AIR)
            memcpy(&row[i].packed_color, &given[i], sizeof row[i].packed_color);
    }
}

silt_status silt_terrain_write(silt_world *world, silt_rect rect, const silt_pixel *pixels, size_t pitch)
{
    ENTER(world);
    TRY(check_picture(rect, pixels, pitch, sizeof *pixels));
    const picture picture = {rect, pixels, pitch};
    const box bounds = box_intersect(box_from_rect(rect), world->terrain.bounds);
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x++)
            if (picture_at(&picture, (cell){x, y})->material >= world->terrain.materials.count)
                return FAIL(SILT_ERROR_ARGUMENT,
                            "the pixel at (%d, %d) has material %d, and there are only %u", x, y,
                            picture_at(&picture, (cell){x, y})->material, world->terrain.materials.count);
    TRY(sl_terrain_edit(&world->terrain,
                        &(edit){.bounds = bounds, .context = &picture, .rewrite = write_row}));
    sl_world_after_edit(world);
    return SILT_OK;
}

// Gives false for a tile beyond the world.
static bool tile_rect(const silt_world *world, const tile *tile, silt_rect *rect)
{
    const box pixels = box_intersect(tile_pixels(tile->at), world->terrain.bounds);
    *rect = (silt_rect){pixels.x0, pixels.y0, pixels.x1 - pixels.x0, pixels.y1 - pixels.y0};
    return !box_is_empty(pixels);
}

silt_status silt_terrain_take_changes(silt_world *world, silt_rect *rects, uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    REQUIRE(rects);
    REQUIRE(count);
    *count = 0;
    silt_rect rect;
    for (const tile *tile; *count < capacity && (tile = terrain_list_pop(&world->terrain, LIST_CHANGED));)
        if (tile_rect(world, tile, &rect))
            rects[(*count)++] = rect;
    return SILT_OK;
}

// With null `rects` it only counts.
static uint32_t list_awake_tiles(const silt_world *world, silt_rect *rects)
{
    uint32_t count = 0;
    silt_rect rect;
    for (const tile *tile = world->terrain.lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE]) {
        if (!tile_rect(world, tile, &rect))
            continue;
        if (rects)
            rects[count] = rect;
        count++;
    }
    return count;
}

silt_status silt_terrain_get_awake_tiles(const silt_world *world, silt_rect *rects, uint32_t capacity,
                                         uint32_t *count)
{
    REQUIRE(world);
    REQUIRE(count);
    *count = list_awake_tiles(world, NULL);
    TRY(sl_check_buffer(rects, sizeof *rects, capacity, *count));
    list_awake_tiles(world, rects);
    return SILT_OK;
}
