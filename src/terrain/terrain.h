// The sparse terrain: a directory of 256x256 chunks, each of 4x4 tiles, each naming a page.
//
// A place with no chunk is air. The directory reaches one chunk beyond the world on every side, so that a
// tile at the edge has neighbours like any other.
//
// Which chunks exist, which pages are shared and which are packed all depend on a world's history, so no
// result may depend on them.
#pragma once

#include "base/trie.h"
#include "jobs/jobs.h"
#include "terrain/materials.h"
#include "terrain/page_store.h"

enum {
    CHUNK_TILES = 4,
    REGION_CHUNKS = 64,
    DIRECTORY_REGIONS = SILT_MAX_WORLD_SIZE / (TILE * CHUNK_TILES * REGION_CHUNKS) + 1
};

// Each consumer of changes has a list, linked through the tiles so that marking one cannot fail.
typedef enum tile_list {
    LIST_AWAKE,       // the next cellular step visits these
    LIST_CHANGED,     // for the host to redraw
    LIST_UNHASHED,    // their share of the hash is out of date
    LIST_DISTURBED,   // sleeping bodies here must wake
    LIST_UNVERSIONED, // written since the last checkpoint
    LIST_COUNT
} tile_list;

typedef struct tile {
    page *page;
    struct sand_tile *sand; // the cellular step's masks, while it has any
    struct tile *next[LIST_COUNT];
    uint64_t hash;
    uint64_t stale_rows; // edited since the cellular step last derived its masks
    uint64_t disturbed;  // sub-cells where what bears a body has changed
    cell at;             // in tiles
    uint32_t visit;      // scratch for a search that spans tiles: an index into its own records
    uint8_t listed;      // a bit for each list that holds it
    bool needs_leveling; // its liquid may have to find its level
} tile;

typedef struct chunk {
    tile tiles[CHUNK_TILES * CHUNK_TILES];
} chunk;

typedef struct region {
    chunk *chunks[REGION_CHUNKS * REGION_CHUNKS];
} region;

typedef struct terrain {
    heap *heap;
    jobs *jobs;
    box bounds;
    bool walled; // beyond the bounds is solid
    materials materials;
    page_store pages;
    page *air;
    page *uniform; // the last page found to be one repeated pixel, for the next like it to share
    tile *lists[LIST_COUNT];
    uint64_t hash;   // the sum of the tiles' shares
    trie_node *kept; // see history.h
    bool keeping;
    region *regions[DIRECTORY_REGIONS * DIRECTORY_REGIONS];
} terrain;

// The terrain must be zeroed. It can be freed after a failure.
silt_status sl_terrain_init(terrain *terrain, jobs *jobs, box bounds, bool walled);
void sl_terrain_free(terrain *terrain);

// Finding tiles

static inline cell tile_of(cell pixel)
{
    return (cell){pixel.x >> TILE_SHIFT, pixel.y >> TILE_SHIFT};
}

// The tiles that a box of pixels touches.
static inline box tiles_of(box pixels)
{
    return (box){pixels.x0 >> TILE_SHIFT, pixels.y0 >> TILE_SHIFT, (pixels.x1 + TILE - 1) >> TILE_SHIFT,
                 (pixels.y1 + TILE - 1) >> TILE_SHIFT};
}

static inline box tile_pixels(cell at)
{
    return (box){at.x * TILE, at.y * TILE, at.x * TILE + TILE, at.y * TILE + TILE};
}

// The part of a box of pixels that lies in a tile, in the tile's own coordinates.
static inline box box_in_tile(box pixels, cell at)
{
    const box shifted = {pixels.x0 - at.x * TILE, pixels.y0 - at.y * TILE, pixels.x1 - at.x * TILE,
                         pixels.y1 - at.y * TILE};
    return box_intersect(shifted, (box){0, 0, TILE, TILE});
}

// Null where there is no chunk.
static inline tile *terrain_tile(const terrain *terrain, int32_t x, int32_t y)
{
    const uint32_t column = (uint32_t)((x >> 2) + 1), row = (uint32_t)((y >> 2) + 1);
    if (max_u(column, row) >= DIRECTORY_REGIONS * REGION_CHUNKS)
        return NULL;
    const region *region = terrain->regions[row / REGION_CHUNKS * DIRECTORY_REGIONS + column / REGION_CHUNKS];
    chunk *chunk =
        region ? region->chunks[row % REGION_CHUNKS * REGION_CHUNKS + column % REGION_CHUNKS] : NULL;
    return chunk ? &chunk->tiles[(y & 3) * CHUNK_TILES + (x & 3)] : NULL;
}

static inline const page *terrain_page(const terrain *terrain, int32_t x, int32_t y)
{
    const tile *tile = terrain_tile(terrain, x, y);
    return tile ? tile->page : terrain->air;
}

// Makes the tile's chunk if need be. Null means no memory.
tile *sl_terrain_make_tile(terrain *terrain, cell at);

// Frees a chunk, which may be null, and releases its pages. The caller removes it from the directory.
void sl_terrain_free_chunk(terrain *terrain, chunk *chunk);

// Points a tile at another page, without recording a change.
static inline void terrain_swap_page(terrain *terrain, tile *tile, page *page)
{
    page_retain(page);
    sl_page_release(&terrain->pages, tile->page);
    tile->page = page;
}

// Visits the tiles of the chunks that exist within a box of tiles, in an order set by their coordinates.
typedef void tile_visitor(void *context, tile *tile);
void sl_terrain_visit(const terrain *terrain, box tiles, tile_visitor *visit, void *context);

// Lists of tiles

// Does nothing if the tile is in the list already.
static inline void terrain_list_add(terrain *terrain, tile_list list, tile *tile)
{
    if (tile->listed >> list & 1)
        return;
    tile->listed |= 1 << list;
    tile->next[list] = terrain->lists[list];
    terrain->lists[list] = tile;
}

// Null when the list is empty.
static inline tile *terrain_list_pop(terrain *terrain, tile_list list)
{
    tile *tile = terrain->lists[list];
    if (tile) {
        terrain->lists[list] = tile->next[list];
        tile->listed &= (uint8_t) ~(1 << list);
    }
    return tile;
}
