// Depth is summed down each column of cells, and then averaged along the rows. That softens the shafts of
// light that would otherwise stand under every boat and ledge.
#include "render/water.h"

#include "terrain/read.h"

enum {
    FULL_DEPTH = 10,     // cells
    AVERAGING_REACH = 6, // cells to each side
    MIN_DAM_WIDTH = 32,  // px
    TINT_PROBES = 8,     // places on each side of a body at which liquid is first looked for
    SHALLOW_TINT = 70,
    DEEP_TINT = 130 // out of COLOR_ONE
};

// The depth that is carried through a cell of air, which may be a body, and through a solid one.
static const float KEPT_IN_AIR = 0.45F, KEPT_IN_SOLID = 0.8F;
// A cell counts as full with this many samples, since particles do not fill cells evenly.
static const float FULL_CELL = 52;
// The weight of a dry cell in an average. It matters only where there are no wet ones.
static const float DRY_WEIGHT = 0.01F;

// Each has AVERAGING_REACH cells of zeros before and after it.
typedef struct depth_rows {
    float *depth, *weighted, *weights;
} depth_rows;

static void sum_tile_row(const field_tile *tile, int32_t y, depth_rows rows, int32_t left)
{
    f32x8 liquid, solid;
    for (int32_t x = 0; x < LIQUID_CELLS; x++) {
        liquid[x] = tile->liquid[y][x];
        solid[x] = tile->solid[y][x];
    }
    const f32x8 wet = min8(liquid / FULL_CELL, splat(1));
    const f32x8 dry_kept = KEPT_IN_AIR + (KEPT_IN_SOLID - KEPT_IN_AIR) * solid / (SUBCELL * SUBCELL);
    const f32x8 carried = load8(rows.depth + left) * (wet + (1 - wet) * dry_kept);
    // Without the lower limit, it would dwindle into denormal numbers, which are slow.
    const f32x8 depth = clamp8(carried + wet / FULL_DEPTH, splat(1.0F / (COLOR_ONE * COLOR_ONE)), splat(1));
    store8(rows.depth + left, depth);
    store8(rows.weights + left, wet + DRY_WEIGHT);
    store8(rows.weighted + left, depth * (wet + DRY_WEIGHT));
}

// The shade deepens quickly at first, and levels off.
static void average_tile_row(depth_rows rows, int32_t left, float *out)
{
    f32x8 sum = splat(0), total = splat(0);
    for (int32_t offset = -AVERAGING_REACH; offset <= AVERAGING_REACH; offset++) {
        const float weight = (float)(AVERAGING_REACH + 1 - (offset < 0 ? -offset : offset));
        sum += load8(rows.weighted + left + offset) * weight;
        total += load8(rows.weights + left + offset) * weight;
    }
    const f32x8 depth = min8(sum / total, splat(1));
    store8(out + left, depth * (2 - depth));
}

static bool is_wet(const fields *fields, cell tile)
{
    const field_tile *found = field_tile_at(fields, tile);
    return found && found->wet;
}

static void measure_row(fields *fields, int32_t y, depth_rows rows)
{
    const box tiles = fields->tiles;
    const int32_t tile_y = tiles.y0 + y / LIQUID_CELLS;
    for (int32_t x = tiles.x0; x < tiles.x1; x++)
        sum_tile_row(field_tile_at(fields, (cell){x, tile_y}), y % LIQUID_CELLS, rows,
                     (x - tiles.x0) * LIQUID_CELLS);
    // Liquid at the edge of its tile reads the nearest cells of the next.
    for (int32_t x = tiles.x0; x < tiles.x1; x++)
        if (is_wet(fields, (cell){x - 1, tile_y}) || is_wet(fields, (cell){x, tile_y}) ||
            is_wet(fields, (cell){x + 1, tile_y}))
            average_tile_row(rows, (x - tiles.x0) * LIQUID_CELLS,
                             &fields->depth.at[(size_t)y * (size_t)grid_size(fields, LIQUID_CELLS).x]);
}

bool sl_fill_depths(fields *fields)
{
    uint32_t first = 0, last = fields->grid.count;
    while (first < last && !fields->grid.at[first].wet)
        first++;
    while (first < last && !fields->grid.at[last - 1].wet)
        last--;
    if (first == last)
        return true;
    const cell size = grid_size(fields, LIQUID_CELLS);
    const size_t pitch = (size_t)size.x + (size_t)2 * AVERAGING_REACH;
    ARRAY(float) scratch = {0};
    const bool ready = ARRAY_RESERVE_ZEROED(fields->heap, scratch, 3 * pitch) &&
                       ARRAY_RESERVE_ZEROED(fields->heap, fields->depth, (size_t)size.x * (size_t)size.y);
    if (ready) {
        float *start = scratch.at + AVERAGING_REACH;
        const int32_t tiles_across = size.x / LIQUID_CELLS;
        for (int32_t y = (int32_t)first / tiles_across * LIQUID_CELLS;
             y < (((int32_t)last - 1) / tiles_across + 1) * LIQUID_CELLS; y++)
            measure_row(fields, y, (depth_rows){start, start + pitch, start + 2 * pitch});
    }
    ARRAY_FREE(fields->heap, scratch);
    return ready;
}

// Returns the liquid at a pixel, in either form, or air.
static uint32_t liquid_at(const canvas *canvas, cell at)
{
    const silt_world *world = canvas->world;
    if (!box_holds(world->terrain.bounds, at))
        return SILT_AIR;
    const uint32_t material = terrain_has(&world->terrain, MASK_LIQUID, at)
                                  ? terrain_pixel(&world->terrain, at).material
                                  : sl_particles_liquid_at(&world->particles, at);
    return canvas->styles.traits[material] & TRAIT_WATER ? material : SILT_AIR;
}

// Returns the highest row of liquid in a column beside a box, and its material. That is air if there is none.
static int32_t find_waterline(const canvas *canvas, box pixels, int32_t x, uint32_t *material)
{
    const int32_t stride = max_i((pixels.y1 - pixels.y0) / TINT_PROBES, 1);
    int32_t y = pixels.y0;
    while (y < pixels.y1 && (*material = liquid_at(canvas, (cell){x, y})) == SILT_AIR)
        y += stride;
    while (*material != SILT_AIR && y > pixels.y0 && liquid_at(canvas, (cell){x, y - 1}) != SILT_AIR)
        y--;
    return y;
}

tint sl_find_tint(const canvas *canvas, box pixels)
{
    const int32_t depth = depth_at(&canvas->fields, (cell){(pixels.x0 + pixels.x1) / 2, pixels.y1});
    tint found = {.top = pixels.y1};
    for (int side = 0; side < 2 && depth > 0; side++) {
        uint32_t material = SILT_AIR;
        const int32_t top = find_waterline(canvas, pixels, side ? pixels.x1 : pixels.x0 - 1, &material);
        // Something wide that is dry on one side is holding the liquid back, and does not lie in it.
        if (material == SILT_AIR && pixels.x1 - pixels.x0 >= MIN_DAM_WIDTH)
            return (tint){0};
        if (material == SILT_AIR || top >= found.top)
            continue;
        const uint32_t color = swap_red_blue(canvas->world->terrain.materials.defs[material].color);
        found = (tint){top, mix_colors(color, canvas->styles.deep_colors[material], (uint32_t)depth / 2),
                       (uint32_t)(SHALLOW_TINT + (DEEP_TINT - SHALLOW_TINT) * depth / COLOR_ONE)};
    }
    return found;
}
