// Light is a blur of what emits it, across and then down. It casts no shadows.
#include "render/light.h"

#include "render/flashes.h"

enum {
    LIGHT_REACH = 4 // cells
};

// The share of a cell's light at each distance, along one axis. It has a peak and a long tail, as a lamp's
// has.
static const float FALLOFF[LIGHT_REACH + 1] = {1, 0.72F, 0.38F, 0.16F, 0.045F};
// The light that a cell full of flame gives to itself. Any more than about 1 only saturates.
static const float LIGHT_GAIN = 2.2F;

typedef ARRAY(f32x4) light_cells;

static f32x4 emitted_by(const canvas *canvas, const field_tile *tile, int32_t x, int32_t y)
{
    const int32_t span = GAS_CELLS / LIGHT_CELLS;
    f32x4 sum = {0};
    for (int32_t i = 0; i < span * span && tile->gas && canvas->view.effects & SILT_EFFECT_LIGHT; i++)
        sum += tile->gas->cells[y * span + i / span][x * span + i % span].f[0];
    return tile->light[y][x] + sum / (float)(span * span);
}

// Returns true if the tile emits anything.
static bool spread_across(const canvas *canvas, uint32_t index, f32x4 *cells, cell size)
{
    const field_tile *tile = &canvas->fields.grid.at[index];
    const int32_t tiles_across = size.x / LIGHT_CELLS;
    const cell corner = {(int32_t)index % tiles_across * LIGHT_CELLS,
                         (int32_t)index / tiles_across * LIGHT_CELLS};
    bool any = false;
    for (int32_t i = 0; i < LIGHT_CELLS * LIGHT_CELLS && (tile->shines || tile->gas); i++) {
        const f32x4 emitted = emitted_by(canvas, tile, i % LIGHT_CELLS, i / LIGHT_CELLS);
        const cell at = {corner.x + i % LIGHT_CELLS, corner.y + i / LIGHT_CELLS};
        any |= emitted[0] > 0;
        for (int32_t x = max_i(at.x - LIGHT_REACH, 0);
             emitted[0] > 0 && x < min_i(at.x + LIGHT_REACH + 1, size.x); x++)
            cells[at.y * size.x + x] += emitted * FALLOFF[x < at.x ? at.x - x : x - at.x];
    }
    return any;
}

static void spread_down(const f32x4 *across, f32x4 *cells, cell size)
{
    for (int32_t from = 0; from < size.y; from++)
        for (int32_t x = 0; x < size.x; x++)
            for (int32_t y = max_i(from - LIGHT_REACH, 0);
                 across[from * size.x + x][0] > 0 && y < min_i(from + LIGHT_REACH + 1, size.y); y++)
                cells[y * size.x + x] +=
                    across[from * size.x + x] * (LIGHT_GAIN * FALLOFF[y < from ? from - y : y - from]);
}

// Strong light approaches its own hue, deepened by squaring, and never exceeds it.
static uint32_t light_color(f32x4 light)
{
    if (light[0] <= 0)
        return 0;
    const f32x4 color = light * light * (UINT8_MAX / (light[0] * (1 + light[0])));
    return (uint32_t)color[1] | (uint32_t)color[2] << 8 | (uint32_t)color[3] << 16;
}

static bool may_shine(const canvas *canvas)
{
    for (uint32_t i = 0; i < canvas->fields.grid.count; i++)
        if (canvas->fields.grid.at[i].shines || canvas->fields.grid.at[i].gas)
            return true;
    return canvas->fields.grid.count > 0 && canvas->world->coupling.flashes.count > 0;
}

bool sl_spread_light(canvas *canvas)
{
    fields *fields = &canvas->fields;
    if (!may_shine(canvas))
        return true;
    const cell size = grid_size(fields, LIGHT_CELLS);
    const uint32_t count = (uint32_t)(size.x * size.y);
    light_cells cells = {0};
    const bool ready = ARRAY_RESERVE_ZEROED(fields->heap, cells, (size_t)2 * count) && cells.at &&
                       ARRAY_RESIZE(fields->heap, fields->light, count);
    if (ready) {
        f32x4 *across = cells.at + count;
        bool any = false;
        for (uint32_t i = 0; i < fields->grid.count; i++)
            any |= spread_across(canvas, i, across, size);
        if (any)
            spread_down(across, cells.at, size);
        sl_add_flash_light(canvas, cells.at);
        for (uint32_t i = 0; i < count; i++)
            fields->light.at[i] = light_color(cells.at[i]);
    }
    ARRAY_FREE(fields->heap, cells);
    return ready;
}
