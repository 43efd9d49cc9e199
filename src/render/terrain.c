// Draws the terrain's pixels. Burning things are drawn brighter than they are stored, and gases are
// translucent.
#include "render/terrain.h"

#include "terrain/read.h"

// A gas fades as it ages. These opacities are out of COLOR_ONE.
enum {
    OLD_GAS_OPACITY = 32,         // Smoke is barely visible just before it vanishes.
    OLD_GLOWING_GAS_OPACITY = 96, // A flame stays brighter to its end, and a new one is fully opaque.
    GAS_OPACITY_PER_LIFE = 10     // This is added for each unit of life that a pixel has left.
};

static void draw_shaded_pixel(const canvas *canvas, int32_t x, int32_t y, pixel value)
{
    const silt_material *material = &canvas->world->terrain.materials.defs[value.material];
    const uint32_t life_left = pixel_life_left(value, material);
    uint32_t opacity = COLOR_ONE;
    if (material->kind == SILT_KIND_GAS)
        opacity = (material->glow > 0 ? OLD_GLOWING_GAS_OPACITY : OLD_GAS_OPACITY) +
                  GAS_OPACITY_PER_LIFE * life_left;
    blend_color(canvas, x, y, add_material_glow(value.packed_color, material, life_left), opacity);
}

// Draws the part of the picture that shows one page. `part` is in picture pixels.
static void draw_page(const strip *strip, const page *shared, box part)
{
    // Local copies stay in registers. The compiler must assume that a write to the picture can alias the
    // originals.
    const canvas *canvas = strip->canvas;
    const page page = {.cells = shared->cells, .packed = shared->packed};
    const int32_t *columns = canvas->columns;
    for (int32_t y = part.y0; y < part.y1; y++) {
        const int32_t y_in_tile = strip->rows[y - strip->part.y0] & (TILE - 1);
        uint8_t *row = row_at(canvas, y);
        for (int32_t x = part.x0; x < part.x1; x++) {
            const pixel value = page_pixel(&page, columns[x] & (TILE - 1), y_in_tile);
            const uint32_t color = value.packed_color | OPAQUE_ALPHA;
            if (canvas->needs_shading[value.material])
                draw_shaded_pixel(canvas, x, y, value);
            else if (value.material != SILT_AIR)
                memcpy(row + (size_t)x * BYTES_PER_PIXEL, &color, sizeof color);
        }
    }
}

// Returns the end of the run of coordinates that lie in the same tile as the one at `first`.
static int32_t end_of_tile(const int32_t *coordinates, int32_t first, int32_t count)
{
    int32_t end = first + 1;
    while (end < count && coordinates[end] >> TILE_SHIFT == coordinates[first] >> TILE_SHIFT)
        end++;
    return end;
}

// The terrain is drawn tile by tile. In a zoomed-out view every pixel is a cache miss, and the processor can
// overlap the misses within one tile.
void sl_draw_terrain(const strip *strip)
{
    const canvas *canvas = strip->canvas;
    const terrain *terrain = &canvas->world->terrain;
    const int32_t top = strip->part.y0, height = strip->part.y1 - top;
    for (int32_t y = 0, y_end; y < height; y = y_end) {
        y_end = end_of_tile(strip->rows, y, height);
        for (int32_t x = 0, x_end; x < canvas->view.width; x = x_end) {
            x_end = end_of_tile(canvas->columns, x, canvas->view.width);
            const page *page =
                terrain_page(terrain, canvas->columns[x] >> TILE_SHIFT, strip->rows[y] >> TILE_SHIFT);
            if (page != terrain->air)
                draw_page(strip, page, (box){x, top + y, x_end, top + y_end});
        }
    }
}

void sl_draw_terrain_pixel(const strip *strip, box part, cell at)
{
    const pixel value = terrain_pixel(&strip->canvas->world->terrain, at);
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            draw_shaded_pixel(strip->canvas, x, y, value);
}
