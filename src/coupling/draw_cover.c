// All the layers of a circle's row are found at once, one in each lane. The outer rim of a pebble is kept
// apart from the rest of it, since it is cut away wherever the pebble touches something.
#include "coupling/draw_cover.h"

#include "base/word_lanes.h"
#include "bodies/footprint/nearby.h"

// The layers of all the bodies so far, in one row. A body that is no pebble has no pores, so those two of its
// layers repeat LAYER_EXACT and LAYER_CORE.
typedef union drawn_row {
    u64x4 halves[2];
    uint64_t layers[LANES];
} drawn_row;

typedef struct drawing {
    drawn_row rows[TILE];
    uint64_t near_two[TILE]; // the pixels in the halos of several bodies
    const bodies *bodies;
    box pixels;
    int32_t top, end; // the rows that have been cleared, which hold all that is drawn
    bool has_pebbles;
} drawing;

// Returns the part of a body's bounds that lies in the tile, and makes its rows ready to be drawn in.
static box open_rows(drawing *drawing, box bounds)
{
    const box part = box_intersect(bounds, drawing->pixels);
    if (box_is_empty(part))
        return (box){0};
    const int32_t top = part.y0 - drawing->pixels.y0, end = part.y1 - drawing->pixels.y0;
    if (drawing->top == drawing->end)
        drawing->top = drawing->end = top;
    while (drawing->top > top || drawing->end < end) {
        const int32_t y = drawing->top > top ? --drawing->top : drawing->end++;
        drawing->rows[y] = (drawn_row){0};
        drawing->near_two[y] = 0;
    }
    return part;
}

LANE_FUNCTION void add_row(drawing *drawing, int32_t y, u64x4 outer, u64x4 inner)
{
    drawn_row *row = &drawing->rows[y - drawing->pixels.y0];
    drawing->near_two[y - drawing->pixels.y0] |= (row->halves[0] & outer)[LAYER_HALO];
    row->halves[0] |= outer;
    row->halves[1] |= inner;
}

// It gives the same bits as circle_bits.
static void draw_circle(drawing *drawing, const body *body)
{
    const bool pebble = body_is_pebble(drawing->bodies, body);
    drawing->has_pebbles |= pebble;
    const f32x8 radii = {circle_layer_radius(body->radius, LAYER_HALO),
                         circle_layer_radius(body->radius, LAYER_SKIN),
                         circle_layer_radius(body->radius, LAYER_EXACT),
                         circle_layer_radius(body->radius, LAYER_CORE),
                         circle_layer_radius(body->radius, pebble ? LAYER_PORE : LAYER_EXACT),
                         circle_layer_radius(body->radius, pebble ? LAYER_PORE_CORE : LAYER_CORE),
                         0,
                         0};
    const cell home = position_pixel(body->at);
    const vec offset = circle_offset(body->at);
    box bounds = box_around(body->at, radii[LAYER_HALO]);
    bounds.y0 = home.y + 1 - (int32_t)(radii[LAYER_HALO] - offset.y + 1);
    bounds.y1 = home.y + (int32_t)(radii[LAYER_HALO] + offset.y + 1);
    const box rows = open_rows(drawing, bounds);
    for (int32_t y = rows.y0; y < rows.y1; y++) {
        const span_lanes spans = circle_spans(radii * radii - square((float)(y - home.y) - offset.y),
                                              home.x - drawing->pixels.x0, offset);
        add_row(drawing, y, bit_spans(spans.first, spans.end, 0), bit_spans(spans.first, spans.end, 1));
    }
}

static void draw_shape(drawing *drawing, const body *body)
{
    const footprint shape = footprint_of(drawing->bodies, body);
    const box rows = open_rows(drawing, footprint_bounds(&shape));
    if (box_is_empty(rows))
        return;
    footprint_row drawn[TILE];
    KERNEL(sl_polygon_rows)(&shape, (cell){drawing->pixels.x0, rows.y0}, rows.y1 - rows.y0, drawn);
    for (int32_t y = rows.y0; y < rows.y1; y++) {
        const uint64_t *layers = drawn[y - rows.y0].layers;
        add_row(drawing, y,
                (u64x4){layers[LAYER_HALO], layers[LAYER_SKIN], layers[LAYER_EXACT], layers[LAYER_CORE]},
                (u64x4){layers[LAYER_EXACT], layers[LAYER_CORE], 0, 0});
    }
}

static bool draw_bodies(void *context, body_group group)
{
    drawing *drawing = context;
    for (uint32_t i = 0; i < group.count; i++)
        (body_has_corners(group.at[i]) ? draw_shape : draw_circle)(drawing, group.at[i]);
    return true;
}

// Adds the pixels beside, over and under those of a row, given the rows over and under it.
static uint64_t dilate(uint64_t over, uint64_t row, uint64_t under)
{
    const uint64_t columns = over | row | under;
    return columns | columns << 1 | columns >> 1;
}

// Returns the pixels of a row at which a body touches another or the ground, as far as the tile tells.
static uint64_t find_channels(const drawing *drawing, const uint64_t solid[TILE], int32_t y)
{
    if (y < 0 || y >= TILE)
        return 0;
    return dilate(solid[max_i(y - 1, 0)], solid[y], solid[min_i(y + 1, TILE - 1)]) |
           (y >= drawing->top && y < drawing->end ? drawing->near_two[y] : 0);
}

// Adds the rims of the pebbles, but for a channel at each contact. The core keeps further back, so that a
// channel can shift a little without driving any liquid out.
static void add_rims(const drawing *drawing, const uint64_t solid[TILE], cover_tile *masks)
{
    uint64_t over = find_channels(drawing, solid, drawing->top - 1),
             channels = find_channels(drawing, solid, drawing->top);
    for (int32_t y = drawing->top; y < drawing->end; y++) {
        const uint64_t under = find_channels(drawing, solid, y + 1);
        masks->cover[y] |= drawing->rows[y].layers[LAYER_EXACT] & ~channels;
        masks->core[y] |= drawing->rows[y].layers[LAYER_CORE] & ~dilate(over, channels, under);
        over = channels;
        channels = under;
    }
}

bool KERNEL(sl_draw_cover)(const bodies *bodies, cell tile, cover_tile *masks)
{
    drawing drawing;
    drawing.bodies = bodies;
    drawing.pixels = tile_pixels(tile);
    drawing.top = drawing.end = 0;
    drawing.has_pebbles = false;
    sl_visit_nearby(bodies, box_grow(drawing.pixels, COVER_MARGIN), draw_bodies, &drawing);
    if (drawing.top == drawing.end)
        return false;
    memset(masks, 0, sizeof *masks);
    for (int32_t y = drawing.top; y < drawing.end; y++) {
        masks->skin[y] = drawing.rows[y].layers[LAYER_SKIN];
        masks->cover[y] = drawing.rows[y].layers[LAYER_PORE];
        masks->core[y] = drawing.rows[y].layers[LAYER_PORE_CORE];
    }
    if (drawing.has_pebbles)
        add_rims(&drawing, terrain_page(bodies->terrain, tile.x, tile.y)->masks[MASK_SOLID], masks);
    return true;
}
