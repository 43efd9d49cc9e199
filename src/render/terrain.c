// The kernel that draws the terrain's pixels. A close view shades each row of the world once, eight pixels at
// a time, and a far one shades only the pixels that it shows.
#include "render/terrain.h"

#include "render/embers.h"
#include "render/glow.h"
#include "render/water.h"
#include "terrain/read.h"

enum {
    // A pixel of flame is a spark if these bits of its colour, which has noise, are all zero.
    SPARK_BITS = 0x030700
};

// In a view that is further out than this, a surface line would be too fine to matter.
static const float MIN_LINED_ZOOM = 0.25F;

// Returns the pixels of a tile's row that have air over them, in the row of the picture above.
static uint64_t under_air(const canvas *canvas, int32_t tile_x, int32_t y)
{
    const silt_world *world = canvas->world;
    const int32_t above = y - (canvas->view.zoom < 1 ? (int32_t)ceilf(1 / canvas->view.zoom) : 1);
    const uint64_t open = terrain_word(&world->terrain, MASK_LIQUID, tile_x, y) &
                          ~terrain_word(&world->terrain, MASK_LIQUID, tile_x, above) &
                          ~terrain_word(&world->terrain, MASK_SOLID, tile_x, above);
    return open && world->particles.living > 0 && above >= 0
               ? open & ~sl_particles_wet_bits(&world->particles, tile_x * TILE, above)
               : open;
}

LANE_FUNCTION void blend_pixels(uint8_t *to, int32_t count, i32x8 colors)
{
    if (lane_bits(is_zero_i(~colors & (int32_t)OPAQUE_ALPHA)) == 0xff)
        store_pixels(to, count, colors);
    else if (lane_bits(is_zero_i(colors)) != 0xff)
        store_pixels(to, count, blend_lanes(load_pixels(to, count), colors));
}

static uint64_t surface_in(const canvas *canvas, const page *page, cell at)
{
    const int32_t y = at.y & (TILE - 1), rows = (int32_t)min_f(1 / canvas->view.zoom + 1, TILE);
    const uint64_t *liquid = page->masks[MASK_LIQUID];
    const bool matters = canvas->view.effects & SILT_EFFECT_WATER && liquid[y] &&
                         (y < rows || liquid[y] & ~(liquid[y - rows] & liquid[y - max_i(rows - 1, 1)]));
    return matters ? under_air(canvas, at.x >> TILE_SHIFT, at.y) : 0;
}

// What the sub-cells of one row of a tile share.
typedef struct row_job {
    const canvas *canvas;
    cell first;                       // the tile's first pixel in the row
    uint64_t surface;                 // see under_air
    int32_t depths[LIQUID_CELLS + 2]; // at the middle of each sub-cell, from the one before the first
    color_row *out;
} row_job;

LANE_FUNCTION uint32_t byte_at(uint64_t bytes, int32_t index)
{
    return bytes >> 8 * index & 0xff;
}

// Returns a bit for each of eight bytes that has one of some traits.
LANE_FUNCTION uint32_t having(uint64_t traits, uint32_t wanted)
{
    return nonzero_bytes(traits & wanted * (UINT64_MAX / UINT8_MAX));
}

// Shades eight pixels as if they were all of one liquid.
LANE_FUNCTION i32x8 shade_water(const row_job *job, i32x8 colors, uint32_t material, int32_t x)
{
    const int32_t *depths = &job->depths[x / SUBCELL];
    const i32x8 depth =
        (depths[0] * (i32x8){4, 3, 2, 1, 0, 0, 0, 0} + depths[1] * (i32x8){4, 5, 6, 7, 8, 7, 6, 5} +
         depths[2] * (i32x8){0, 0, 0, 0, 0, 1, 2, 3}) >>
        LIQUID_SHIFT;
    const uint32_t alpha = min_u(liquid_opacity(job->canvas, material), UINT8_MAX);
    return (mix_lanes(colors, splat_i((int32_t)job->canvas->styles.deep_colors[material]), depth) &
            PACKED_RGB) |
           (int32_t)(alpha << 24);
}

// Writes the colours of the eight pixels from `x` on. Their alpha is their opacity. Returns false if none
// shows.
static bool shade_mixed(const row_job *job, const uint32_t *packed_colors, uint64_t materials, int32_t x)
{
    const canvas *canvas = job->canvas;
    uint64_t traits = 0;
    for (int32_t lane = 0; lane < LANES; lane++)
        traits |= (uint64_t)canvas->styles.traits[byte_at(materials, lane)] << 8 * lane;
    const i32x8 stored = load8_i(packed_colors);
    const uint32_t hidden = having(traits, TRAIT_HIDDEN), water = having(traits, TRAIT_WATER),
                   embers = having(traits, TRAIT_CHARS);
    i32x8 colors = (stored | (int32_t)OPAQUE_ALPHA) & ~lane_mask(hidden);
    for (uint32_t left = water | embers; left;) {
        const uint32_t material = byte_at(materials, lowest_bit(left));
        const uint32_t alike = ~nonzero_bytes(materials ^ material * (UINT64_MAX / UINT8_MAX)) & left;
        const i32x8 shaded = alike & water
                                 ? shade_water(job, stored, material, x)
                                 : smoulder(canvas, stored, material, (cell){job->first.x + x, job->first.y});
        colors = choose_i(lane_mask(alike), shaded, colors);
        left &= ~alike;
    }
    uint32_t *out = &job->out->at[x];
    store8_i(out, colors);
    EACH_BIT (lane, job->surface >> x & water)
        out[lane] = (surface_color(out[lane]) & PACKED_RGB) | (out[lane] & OPAQUE_ALPHA);
    const uint32_t sparks = having(traits, TRAIT_SPARKS) & lane_bits(is_zero_i(stored & SPARK_BITS));
    EACH_BIT (lane, (having(traits, TRAIT_SHADED) & ~embers) | sparks)
        out[lane] = sl_shade_pixel(canvas, (pixel){packed_colors[lane], byte_at(materials, lane)},
                                   (cell){job->first.x + x + lane, job->first.y});
    return hidden != UINT8_MAX || sparks;
}

// Shades the sub-cells of a row that hold the columns from `left` to `right`. Returns false if nothing shows.
LANE_FUNCTION bool shade_row(row_job *job, const page *page, int32_t left, int32_t right)
{
    const canvas *canvas = job->canvas;
    const int32_t y = job->first.y & (TILE - 1);
    job->surface = surface_in(canvas, page, job->first);
    if (page->masks[MASK_LIQUID][y] && canvas->fields.depth.at)
        depths_along(&canvas->fields, job->first, job->depths);
    bool shows = false;
    for (int32_t x = left & -SUBCELL; x <= right; x += SUBCELL) {
        const subcell *cell = subcell_at(page->cells, x, y);
        const uint32_t *colors = &cell->packed_color[subcell_offset(0, y)];
        uint64_t materials;
        memcpy(&materials, &cell->material[subcell_offset(0, y)], sizeof materials);
        const uint32_t material = byte_at(materials, 0), traits = canvas->styles.traits[material];
        const bool uniform = materials == material * (UINT64_MAX / UINT8_MAX);
        shows |= uniform && !(traits & TRAIT_HIDDEN);
        if (materials == 0)
            store8_i(&job->out->at[x], splat_i(0));
        else if (uniform && traits == 0)
            store8_i(&job->out->at[x], load8_i(colors) | (int32_t)OPAQUE_ALPHA);
        else if (uniform && traits == TRAIT_WATER && !byte_at(job->surface, x / SUBCELL))
            store8_i(&job->out->at[x], shade_water(job, load8_i(colors), material, x));
        else
            shows |= shade_mixed(job, colors, materials, x);
    }
    return shows;
}

// These draw the part of the picture that shows one page. `part` is in picture pixels.

static void draw_close(const strip *strip, const page *shared, box part)
{
    const canvas *canvas = strip->canvas;
    const int32_t count = part.x1 - part.x0;
    row_picks picks;
    find_picks(&canvas->columns[part.x0], count, 0, &picks);
    // A packed page is unpacked only where it shows.
    subcell cells[TILE];
    page page = *shared;
    if (!page.cells) {
        const box shown = {picks.indices[0], strip->rows[part.y0 - strip->part.y0] & (TILE - 1),
                           picks.indices[count - 1] + 1,
                           (strip->rows[part.y1 - 1 - strip->part.y0] & (TILE - 1)) + 1};
        EACH_BIT (index, subcells_touching(shown))
            sl_unpack_subcell(page.packed, index, &cells[index]);
        page.cells = cells;
    }
    color_row colors = {0};
    row_job job = {.canvas = canvas, .first = {canvas->columns[part.x0] & -TILE, INT32_MIN}, .out = &colors};
    bool shows = false;
    for (int32_t y = part.y0; y < part.y1; y++) {
        if (strip->rows[y - strip->part.y0] != job.first.y) {
            job.first.y = strip->rows[y - strip->part.y0];
            shows = shade_row(&job, &page, picks.indices[0], picks.indices[count - 1]);
        }
        uint8_t *row = row_at(canvas, y) + (size_t)part.x0 * BYTES_PER_PIXEL;
        for (int32_t i = 0; i < count && shows; i += LANES)
            blend_pixels(row + (size_t)i * BYTES_PER_PIXEL, count - i, pick_colors(&colors, &picks, i));
    }
}

// The shade of the liquid in a row of a far view, which is looked up for every few pixels.
typedef struct far_water {
    int32_t until; // the first column of the picture for which `depth` no longer holds
    uint32_t depth;
    uint64_t surface;
} far_water;

static void draw_far_special(const canvas *canvas, const page *page, cell picture, cell at, far_water *water)
{
    const pixel value = page_pixel(page, at.x & (TILE - 1), at.y & (TILE - 1));
    if (canvas->styles.traits[value.material] & TRAIT_SHADED) {
        const uint32_t color = sl_shade_pixel(canvas, value, at);
        blend_color(canvas, picture.x, picture.y, color, (color >> 24) + (color >> 31));
        return;
    }
    if (water->until == 0 && canvas->view.zoom >= MIN_LINED_ZOOM)
        water->surface = surface_in(canvas, page, at);
    if (picture.x >= water->until) {
        water->until = (picture.x | (LANES - 1)) + 1;
        water->depth = (uint32_t)depth_at(&canvas->fields, at);
    }
    uint32_t color = mix_colors(value.packed_color, canvas->styles.deep_colors[value.material], water->depth);
    if (water->surface >> (at.x & (TILE - 1)) & 1)
        color = surface_color(color);
    if (liquid_opacity(canvas, value.material) == COLOR_ONE)
        put_color(canvas, picture.x, picture.y, color | OPAQUE_ALPHA);
    else
        blend_color(canvas, picture.x, picture.y, color, WATER_OPACITY);
}

static void draw_far(const strip *strip, const page *shared, box part)
{
    // Local copies stay in registers. The compiler must assume that a write to the picture can alias the
    // originals.
    const canvas *canvas = strip->canvas;
    const page page = {.cells = shared->cells, .packed = shared->packed};
    const int32_t *columns = canvas->columns;
    for (int32_t y = part.y0; y < part.y1; y++) {
        const int32_t world_y = strip->rows[y - strip->part.y0];
        uint8_t *row = row_at(canvas, y);
        far_water water = {0};
        for (int32_t x = part.x0; x < part.x1; x++) {
            const pixel value = page_pixel(&page, columns[x] & (TILE - 1), world_y & (TILE - 1));
            const uint32_t color = value.packed_color | OPAQUE_ALPHA,
                           traits = canvas->styles.traits[value.material];
            if (traits == 0)
                memcpy(row + (size_t)x * BYTES_PER_PIXEL, &color, sizeof color);
            else if (!(traits & TRAIT_HIDDEN))
                draw_far_special(canvas, shared, (cell){x, y}, (cell){columns[x], world_y}, &water);
        }
    }
}

// The terrain is drawn tile by tile. In a zoomed-out view every pixel is a cache miss, and the processor can
// overlap the misses within one tile.
void KERNEL(sl_draw_terrain)(void *context, uint32_t block)
{
    (void)block;
    const strip *strip = context;
    const canvas *canvas = strip->canvas;
    const terrain *terrain = &canvas->world->terrain;
    const int32_t top = strip->part.y0, height = strip->part.y1 - top;
    for (int32_t y = 0, y_end; y < height; y = y_end) {
        y_end = end_of_square(strip->rows, y, height, TILE_SHIFT);
        for (int32_t x = 0, x_end; x < canvas->view.width; x = x_end) {
            x_end = end_of_square(canvas->columns, x, min_i(canvas->view.width, x + MAX_PICKS), TILE_SHIFT);
            const page *page =
                terrain_page(terrain, canvas->columns[x] >> TILE_SHIFT, strip->rows[y] >> TILE_SHIFT);
            const box part = {x, top + y, x_end, top + y_end};
            if (page != terrain->air && canvas->view.zoom >= MIN_CLOSE_ZOOM)
                draw_close(strip, page, part);
            else if (page != terrain->air)
                draw_far(strip, page, part);
        }
    }
}
