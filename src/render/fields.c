#include "render/fields.h"

#include "render/noise.h"

enum {
    FIELD_MARGIN = SILT_EFFECT_REACH // samples
};

bool sl_fields_init(fields *fields, silt_world *world, box pixels, float zoom)
{
    int32_t shift = 0;
    while (zoom * (float)(1 << shift) < MIN_CLOSE_ZOOM)
        shift++;
    const box seen = box_intersect(pixels, world->terrain.bounds);
    fields->heap = &world->heap;
    fields->shift = shift;
    if (box_is_empty(seen))
        return true;
    const box samples = {seen.x0 >> shift, seen.y0 >> shift, (seen.x1 >> shift) + 1, (seen.y1 >> shift) + 1};
    const box tiles = tiles_of(box_grow(samples, FIELD_MARGIN));
    const uint32_t count = (uint32_t)((tiles.x1 - tiles.x0) * (tiles.y1 - tiles.y0));
    if (!ARRAY_RESERVE_ZEROED(fields->heap, fields->grid, count))
        return false;
    fields->grid.count = count;
    fields->tiles = tiles;
    return true;
}

void sl_fields_free(fields *fields)
{
    if (!fields->heap)
        return;
    for (uint32_t i = 0; i < fields->grid.count; i++)
        sl_free(fields->heap, fields->grid.at[i].gas, sizeof(gas_tile));
    ARRAY_FREE(fields->heap, fields->grid);
    ARRAY_FREE(fields->heap, fields->light);
    ARRAY_FREE(fields->heap, fields->depth);
    sl_free(fields->heap, fields->noise, sizeof(noise));
}

gas_tile *sl_fields_gas(fields *fields, field_tile *tile)
{
    if (!tile->gas)
        tile->gas = sl_alloc_zeroed(fields->heap, sizeof(gas_tile));
    if (!tile->gas)
        fields->out_of_memory = true;
    return tile->gas;
}
