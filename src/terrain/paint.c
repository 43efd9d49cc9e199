#include "terrain/paint.h"

#include "base/random.h"
#include "terrain/edit.h"

static coverage disc_covers(disc disc, box part)
{
    const int32_t nearest_y = clamp_i((int32_t)floor(disc.center.y), part.y0, part.y1 - 1);
    if (box_is_empty(box_intersect(sl_disc_row(disc, nearest_y), part)))
        return COVERS_NOTHING;
    const box top = sl_disc_row(disc, part.y0), bottom = sl_disc_row(disc, part.y1 - 1);
    const bool whole = !box_is_empty(top) && !box_is_empty(bottom) && max_i(top.x0, bottom.x0) <= part.x0 &&
                       min_i(top.x1, bottom.x1) >= part.x1;
    return whole ? COVERS_ALL_ALIKE : COVERS_SOME;
}

typedef struct painting {
    const materials *materials;
    const silt_brush *brush;
    const disc *within;
    uint64_t key;
    occupancy occupied;
} painting;

static coverage paint_covers(const void *context, box part)
{
    const painting *painting = context;
    const coverage shape = painting->within ? disc_covers(*painting->within, part) : COVERS_ALL_ALIKE;
    const bool replaces_all = painting->brush->fill == 1 && !painting->brush->only_air;
    return shape == COVERS_ALL_ALIKE && !replaces_all ? COVERS_SOME : shape;
}

static void paint_row(const void *context, cell first, int32_t count, pixel *row)
{
    const painting *painting = context;
    const silt_brush *brush = painting->brush;
    const chance fill = chance_of(brush->fill);
    box span = {first.x, first.y, first.x + count, first.y + 1};
    if (painting->within)
        span = box_intersect(span, sl_disc_row(*painting->within, first.y));
    const occupancy *occupied = &painting->occupied;
    const uint64_t taken =
        brush->only_air && occupied->bits ? occupied->bits(occupied->context, first.x, first.y) : 0;
    for (int32_t x = span.x0; x < span.x1; x++) {
        pixel *target = &row[x - first.x];
        if ((brush->only_air && (target->material != SILT_AIR || taken >> (x - first.x) & 1)) ||
            !happens(fill, random_at(painting->key, x, first.y)))
            continue;
        *target = sl_material_pixel(painting->materials, brush->material, (cell){x, first.y});
        if (brush->material != SILT_AIR)
            target->packed_color = (target->packed_color | brush->set_flags << PACKED_FLAGS_SHIFT) &
                                   ~(brush->clear_flags << PACKED_FLAGS_SHIFT);
    }
}

silt_status sl_terrain_paint(terrain *terrain, box bounds, const disc *within, const silt_brush *brush,
                             uint64_t key, occupancy occupied)
{
    const painting painting = {&terrain->materials, brush, within, key, occupied};
    return sl_terrain_edit(
        terrain, &(edit){bounds, brush->material == SILT_AIR, &painting, paint_covers, .rewrite = paint_row});
}

silt_status sl_terrain_unload(terrain *terrain, box bounds, uint32_t filler)
{
    const silt_brush brush = {.struct_size = sizeof brush, .material = filler, .fill = 1};
    const painting painting = {&terrain->materials, .brush = &brush};
    return sl_terrain_edit(
        terrain, &(edit){bounds, filler == SILT_AIR, &painting, paint_covers, paint_row, .loads = true});
}

static coverage dig_covers(const void *context, box part)
{
    return disc_covers(*(const disc *)context, part) == COVERS_NOTHING ? COVERS_NOTHING : COVERS_SOME;
}

static void dig_row(const void *context, cell first, int32_t count, pixel *row)
{
    const box span = sl_disc_row(*(const disc *)context, first.y);
    for (int32_t x = max_i(span.x0, first.x); x < min_i(span.x1, first.x + count); x++)
        if (row[x - first.x].packed_color & PACKED_DESTRUCTIBLE)
            row[x - first.x] = (pixel){0, SILT_AIR};
}

silt_status sl_terrain_dig(terrain *terrain, disc disc)
{
    return sl_terrain_edit(terrain,
                           &(edit){sl_disc_bounds(disc), true, &disc, dig_covers, .rewrite = dig_row});
}
