// In a close view, gas and liquid are counted exactly from the masks, and what shines is sampled. In a far
// view all of them are sampled, at one pixel for each cell of gas.
#include "render/survey.h"

#include "bodies/shapes/pose.h"
#include "particles/area.h"
#include "render/canvas.h"
#include "terrain/read.h"

enum {
    GAS_CELL_AREA = 1 << 2 * GAS_SHIFT,
    LIGHT_CELL_AREA = 1 << 2 * LIGHT_SHIFT
};

// A cloud keeps its full density until it has this fraction of its life left.
#define CLOUD_FADE 0.7F
// A dense glowing material is mostly hidden by itself, so a pixel of it shines less than one of a flame.
static const float DENSE_LIGHT = 0.12F;
// The heat of a cell of new embers, relative to one of new flames.
static const float EMBER_HEAT = 0.3F;

LANE_FUNCTION f32x4 color_of(const canvas *canvas, uint32_t material)
{
    f32x4 color;
    memcpy(&color, canvas->styles.colors[material], sizeof color);
    return color;
}

LANE_FUNCTION float life_of(const canvas *canvas, pixel value)
{
    return (float)pixel_life_left(value, &canvas->world->terrain.materials.defs[value.material]) / FULL_LIFE;
}

// These add a pixel that stands for `area` samples. `at` is a sample in the tile.

LANE_FUNCTION void add_light(const canvas *canvas, field_tile *tile, cell at, pixel value, float area)
{
    const float share = canvas->styles.traits[value.material] & TRAIT_FLAME ? 1 : DENSE_LIGHT;
    const float glow = canvas->world->terrain.materials.defs[value.material].glow * life_of(canvas, value);
    tile->light[at.y >> LIGHT_SHIFT][at.x >> LIGHT_SHIFT] +=
        color_of(canvas, value.material) * (glow * share * area / LIGHT_CELL_AREA);
    tile->shines = true;
}

LANE_FUNCTION void add_gas(canvas *canvas, field_tile *tile, cell at, pixel value, float area)
{
    if (!tile->gas && !sl_fields_gas(&canvas->fields, tile))
        return;
    const bool is_flame = canvas->styles.traits[value.material] & TRAIT_FLAME;
    static const float PER_LIFE[] = {1 / (CLOUD_FADE * FULL_LIFE), 1.0F / FULL_LIFE};
    const float amount =
        min_f((float)(int32_t)(FULL_LIFE - packed_state(value.packed_color)) * PER_LIFE[is_flame], 1);
    tile->gas->cells[at.y >> GAS_SHIFT][at.x >> GAS_SHIFT].f[!is_flame] +=
        color_of(canvas, value.material) * (amount * area / GAS_CELL_AREA);
}

LANE_FUNCTION void add_liquid(field_tile *tile, cell at, uint32_t area)
{
    uint8_t *count = &tile->liquid[at.y >> LIQUID_SHIFT][at.x >> LIQUID_SHIFT];
    *count = (uint8_t)min_u(*count + area, SUBCELL * SUBCELL);
    tile->wet = true;
}

// Sums the bits of each sub-cell of a mask.
static void count_in_subcells(const uint64_t rows[TILE], uint8_t counts[LIQUID_CELLS][LIQUID_CELLS])
{
    const uint64_t every_byte = UINT64_MAX / UINT8_MAX;
    for (int32_t top = 0; top < TILE; top += SUBCELL) {
        uint64_t sums = 0;
        for (int32_t y = top; y < top + SUBCELL; y++) {
            const uint64_t pairs = rows[y] - (rows[y] >> 1 & 0x55 * every_byte);
            const uint64_t nibbles = (pairs & 0x33 * every_byte) + (pairs >> 2 & 0x33 * every_byte);
            sums += (nibbles + (nibbles >> 4)) & 0x0f * every_byte;
        }
        memcpy(counts[top / SUBCELL], &sums, sizeof sums);
    }
}

static void survey_gas(canvas *canvas, field_tile *tile, const page *page)
{
    for (int32_t y = 0; y < TILE; y++) {
        EACH_BIT (x,
                  page->masks[MASK_LOOSE][y] & ~page->masks[MASK_LIQUID][y] & ~page->masks[MASK_SOLID][y]) {
            const pixel value = page_pixel(page, x, y);
            if (canvas->styles.traits[value.material] & TRAIT_GAS)
                add_gas(canvas, tile, (cell){x, y}, value, 1);
            else if (canvas->styles.traits[value.material] & TRAIT_SHINES)
                add_light(canvas, tile, (cell){x, y}, value, 1);
        }
    }
}

// An ember heats its cell of gas, so that what burns is wrapped in flames. In the simulation they only have
// room outside it.
LANE_FUNCTION void add_ember(canvas *canvas, field_tile *tile, cell at, pixel value)
{
    if (canvas->styles.traits[value.material] & TRAIT_CHARS && sl_fields_gas(&canvas->fields, tile))
        tile->gas->cells[at.y >> GAS_SHIFT][at.x >> GAS_SHIFT].f[0] +=
            color_of(canvas, SILT_FIRE) * (EMBER_HEAT * life_of(canvas, value));
}

static void add_embers(canvas *canvas, field_tile *tile, const page *page, cell corner)
{
    const int32_t side = 1 << GAS_SHIFT;
    for (int32_t i = 0; i < 4; i++) {
        const cell at = {corner.x + i % 2 * side + 1, corner.y + i / 2 * side + side - 1};
        const pixel value = page_pixel(page, at.x, at.y);
        add_ember(canvas, tile, at, value);
    }
}

// Two pixels of each sub-cell that has anything opaque or liquid stand for all of it.
static void survey_dense_glow(canvas *canvas, field_tile *tile, const page *page)
{
    static const cell PLACES[] = {{2, 1}, {6, 5}};
    EACH_BIT (index, page->summary[MASK_OPAQUE] | page->summary[MASK_LIQUID]) {
        const cell corner = {index % SUBCELL * SUBCELL, index / SUBCELL * SUBCELL};
        uint32_t found = 0;
        for (const cell *place = PLACES; place < PLACES + COUNT_OF(PLACES); place++) {
            const cell at = {corner.x + place->x, corner.y + place->y};
            const uint32_t material =
                page->cells ? material_in(page->cells, at.x, at.y) : page_pixel(page, at.x, at.y).material;
            if ((canvas->styles.traits[material] & (TRAIT_SHINES | TRAIT_FLAME)) == TRAIT_SHINES)
                add_light(canvas, tile, at, page_pixel(page, at.x, at.y), SUBCELL * SUBCELL / 2.0F);
            found |= canvas->styles.traits[material];
        }
        if (found & TRAIT_CHARS && canvas->view.effects & SILT_EFFECT_FLAMES)
            add_embers(canvas, tile, page, corner);
    }
}

static void survey_close(canvas *canvas, field_tile *tile, cell at)
{
    const page *page = terrain_page(&canvas->world->terrain, at.x, at.y);
    if (page->summary[MASK_LOOSE])
        survey_gas(canvas, tile, page);
    if (canvas->view.effects & (SILT_EFFECT_LIGHT | SILT_EFFECT_CHARRING))
        survey_dense_glow(canvas, tile, page);
    if (canvas->view.effects & SILT_EFFECT_WATER && page->summary[MASK_LIQUID]) {
        count_in_subcells(page->masks[MASK_LIQUID], tile->liquid);
        count_in_subcells(page->masks[MASK_SOLID], tile->solid);
        tile->wet = true;
    }
}

LANE_FUNCTION void add_pixel(canvas *canvas, field_tile *tile, cell at, pixel value, float area)
{
    const uint32_t traits = canvas->styles.traits[value.material];
    if (traits & TRAIT_GAS)
        add_gas(canvas, tile, at, value, area);
    else if (traits & TRAIT_WATER)
        add_liquid(tile, at, (uint32_t)(area + 0.5F));
    else if (traits & TRAIT_SHINES)
        add_light(canvas, tile, at, value, area);
    if (area >= GAS_CELL_AREA && traits & TRAIT_CHARS && canvas->view.effects & SILT_EFFECT_FLAMES)
        add_ember(canvas, tile, at, value);
}

static void survey_far(canvas *canvas, field_tile *tile, cell at)
{
    const terrain *terrain = &canvas->world->terrain;
    const int32_t shift = canvas->fields.shift, pitch = 1 << GAS_SHIFT;
    for (int32_t y = pitch / 2; y < TILE; y += pitch) {
        for (int32_t x = pitch / 2; x < TILE; x += pitch) {
            const cell place = {(at.x * TILE + x) * (1 << shift), (at.y * TILE + y) * (1 << shift)};
            const page *page = terrain_page(terrain, place.x >> TILE_SHIFT, place.y >> TILE_SHIFT);
            if (page != terrain->air)
                add_pixel(canvas, tile, (cell){x, y},
                          page_pixel(page, place.x & (TILE - 1), place.y & (TILE - 1)), GAS_CELL_AREA);
        }
    }
}

void KERNEL(sl_survey_terrain)(void *context, uint32_t block)
{
    canvas *canvas = context;
    const fields *fields = &canvas->fields;
    for (cell at = {fields->tiles.x0, fields->tiles.y0 + (int32_t)block}; at.x < fields->tiles.x1; at.x++) {
        if (fields->shift == 0)
            survey_close(canvas, field_tile_at(fields, at), at);
        else
            survey_far(canvas, field_tile_at(fields, at), at);
    }
}

static void survey_particles(canvas *canvas)
{
    const fields *fields = &canvas->fields;
    const particles *particles = &canvas->world->particles;
    const int32_t side = TILE << fields->shift;
    const box pixels = {fields->tiles.x0 * side, fields->tiles.y0 * side, fields->tiles.x1 * side,
                        fields->tiles.y1 * side};
    const float area_of_pixel = 1 / square((float)(1 << fields->shift));
    for (particle_search search = search_particles(particles, pixels); next_particle(&search);) {
        const particle_payload payload = particles->payloads.at[search.index];
        const cell place = particle_pixel(&particles->motions.at[search.index]);
        const cell sample = {place.x >> fields->shift, place.y >> fields->shift};
        add_pixel(canvas, field_tile_at(fields, tile_of(sample)),
                  (cell){sample.x & (TILE - 1), sample.y & (TILE - 1)},
                  (pixel){payload.packed_color, payload.material}, (float)payload.pixels * area_of_pixel);
    }
}

// Looks at the middle of each cell of gas that a shape may cover.
static void survey_shape(canvas *canvas, const pose *pose)
{
    const box tiles = canvas->fields.tiles;
    const box part = box_intersect(pose_bounds(pose),
                                   (box){tiles.x0 * TILE, tiles.y0 * TILE, tiles.x1 * TILE, tiles.y1 * TILE});
    const int32_t side = 1 << GAS_SHIFT;
    for (cell at = {0, (part.y0 & -side) + side / 2}; at.y < part.y1; at.y += side) {
        for (at.x = (part.x0 & -side) + side / 2; at.x < part.x1; at.x += side) {
            const vec inside = world_to_picture(pose, pixel_center(at));
            add_ember(canvas, field_tile_at(&canvas->fields, tile_of(at)),
                      (cell){at.x & (TILE - 1), at.y & (TILE - 1)},
                      shape_pixel(pose->shape, (cell){floor_i(inside.x), floor_i(inside.y)}));
        }
    }
}

void KERNEL(sl_survey_movers)(void *context, uint32_t block)
{
    (void)block;
    canvas *canvas = context;
    const bodies *bodies = &canvas->world->bodies;
    if (canvas->view.layers & SILT_DRAW_PARTICLES)
        survey_particles(canvas);
    if (!(canvas->view.layers & SILT_DRAW_BODIES) || !(canvas->view.effects & SILT_EFFECT_FLAMES) ||
        canvas->fields.shift > 0)
        return;
    for (uint32_t i = 0; i < bodies->components.reacting.count; i++) {
        const body *body = bodies_at(bodies, bodies->components.reacting.at[i].slot);
        if (body->flags & BODY_SHAPE) {
            const pose pose = pose_of(bodies, body);
            survey_shape(canvas, &pose);
        }
    }
}
