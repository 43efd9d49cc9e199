// Writing many scattered pixels, with one recorded change for each tile.
//
// One thread opens the tiles, which takes all the memory. After that any thread may write to an open tile
// that no other is using. Writes show in the pixels and masks at once, so a search sees what was written
// before it. Nothing wakes until the batch is published.
#pragma once

#include "base/cell_map.h"
#include "terrain/write.h"

// A tile whose page is its own, and what has been written to it.
typedef struct batch_tile {
    tile *tile;
    tile_change change;
} batch_tile;

// A batch that is zeroed but for its terrain is empty.
typedef struct write_batch {
    terrain *terrain;
    cell_map index;
    ARRAY(batch_tile) tiles; // by their numbers in the index
} write_batch;

// Opens a tile of the world, unless it is open. The result holds until the next tile is opened. Null means no
// memory.
batch_tile *sl_batch_open(write_batch *batch, cell at);

// Returns null if the tile is not open. Workers may call it.
static inline batch_tile *batch_find(const write_batch *batch, cell tile)
{
    const uint32_t number = cell_map_find(&batch->index, tile);
    return number == NOT_IN_MAP ? NULL : &batch->tiles.at[number];
}

// Writes the pixel at the world coordinates `at`, which lie in the open tile.
static inline void batch_tile_set(batch_tile *open, const materials *materials, cell at, pixel value)
{
    page *page = open->tile->page;
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1);
    const uint64_t subcell = bit(subcell_index(x, y));
    const uint32_t memberships = pixel_masks(value.packed_color, materials->kinds[value.material]);
    store_pixel(page->cells, x, y, value);
    for (int mask = 0; mask < MASK_COUNT; mask++) {
        const uint64_t flipped = (page->masks[mask][y] >> x ^ memberships >> mask) & 1;
        page->masks[mask][y] ^= flipped << x;
        // Until the batch is published a summary may claim too much, but never too little.
        page->summary[mask] |= subcell & -flipped;
        if (mask == MASK_SOLID || mask == MASK_LIQUID)
            open->change.disturbed |= subcell & -flipped;
    }
    open->change.rows |= bit(y);
    open->change.columns |= bit(x);
}

// Writes a pixel whose tile is open.
static inline void batch_set(const write_batch *batch, cell at, pixel value)
{
    batch_tile_set(&batch->tiles.at[cell_map_find(&batch->index, tile_of(at))], &batch->terrain->materials,
                   at, value);
}

// The same for a pixel that a body covers. No other body can touch it, so none is woken.
static inline void batch_set_covered(const write_batch *batch, cell at, pixel value)
{
    batch_tile *open = &batch->tiles.at[cell_map_find(&batch->index, tile_of(at))];
    const uint64_t disturbed = open->change.disturbed;
    batch_tile_set(open, &batch->terrain->materials, at, value);
    open->change.disturbed = disturbed;
}

// Makes air of some pixels of an open tile, which are given as a word for each row.
void sl_batch_erase(batch_tile *open, const uint64_t rows[TILE]);

// Forgets the changes, so that publishing wakes nothing. Every write must have been undone by a later one.
void sl_batch_cancel(write_batch *batch);

// Records the changes, wakes what they concern, and empties the batch. It cannot fail.
void sl_batch_publish(write_batch *batch);
void sl_batch_free(write_batch *batch);
