// The coarse grids from which the effects are drawn: gas, light and the depth of liquid.
//
// They are measured in samples. A sample is one pixel of the world, or in a far view a square of 2^`shift`
// pixels that is about as large as a pixel of the picture. So their cost follows the size of the picture. The
// grids are fixed to the world and reach beyond the view, so the parts of a picture match if drawn one by
// one.
#pragma once

#include "base/lanes.h"
#include "world/world.h"

enum {
    // The base 2 logarithms of the sides of their cells, in samples.
    GAS_SHIFT = 2,
    LIQUID_SHIFT = 3,
    LIGHT_SHIFT = 4,
    // The cells along a side of a tile of 64 x 64 samples.
    GAS_CELLS = TILE >> GAS_SHIFT,
    LIQUID_CELLS = TILE >> LIQUID_SHIFT,
    LIGHT_CELLS = TILE >> LIGHT_SHIFT,
    // The lanes of a cell of gas. Each amount is followed by its red, green and blue, multiplied by it.
    GAS_HEAT = 0,
    GAS_DENSITY = 4
};

// From this zoom up, a sample is one pixel of the world.
#define MIN_CLOSE_ZOOM 0.9F

// An amount of 1 is a cell that is full of new pixels.
typedef struct gas_tile {
    halves cells[GAS_CELLS][GAS_CELLS];
} gas_tile;

typedef struct field_tile {
    f32x4 light[LIGHT_CELLS][LIGHT_CELLS]; // what it emits: an amount, and red, green and blue times that
    uint8_t liquid[LIQUID_CELLS][LIQUID_CELLS], solid[LIQUID_CELLS][LIQUID_CELLS]; // counts of samples
    gas_tile *gas;                                                                 // null if it has none
    bool shines, wet;
} field_tile;

typedef struct fields {
    heap *heap;
    int32_t shift;
    box tiles; // of samples
    ARRAY(field_tile) grid;
    atomic_bool out_of_memory;
    // Each of these is empty unless it is needed. Their cells cover `tiles`, row by row.
    ARRAY(uint32_t) light; // colours
    ARRAY(float) depth;    // from 0 to 1, at the bottom of each cell
    struct noise *noise;
} fields;

// Lays out empty fields around a box of the world's pixels. Returns false if memory runs out. The fields must
// have been zeroed, and must be freed either way.
bool sl_fields_init(fields *fields, silt_world *world, box pixels, float zoom);
void sl_fields_free(fields *fields);

// Returns null beyond the fields.
static inline field_tile *field_tile_at(const fields *fields, cell at)
{
    const box tiles = fields->tiles;
    return box_holds(tiles, at)
               ? &fields->grid.at[(at.y - tiles.y0) * (tiles.x1 - tiles.x0) + at.x - tiles.x0]
               : NULL;
}

// Returns a tile's gas, which it gets now if it had none. Null means no memory. Workers may call it.
gas_tile *sl_fields_gas(fields *fields, field_tile *tile);

// The size of a grid that has `cells` along each side of a tile.
static inline cell grid_size(const fields *fields, int32_t cells)
{
    return (cell){(fields->tiles.x1 - fields->tiles.x0) * cells,
                  (fields->tiles.y1 - fields->tiles.y0) * cells};
}
