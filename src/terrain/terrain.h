// The sparse terrain and its directory. The directory points to sectors, a sector to 64x64 chunks, and a
// chunk holds 4x4 tiles, or 256x256 px. Each tile points to the page that stores its pixels. See read.h and
// write.h for access to pixels.
//
// A place with no chunk is air. The directory reaches one chunk beyond the world on every side, so that a
// tile at the edge has neighbours like any other.
//
// Which chunks exist, which pages are shared and which are packed all depend on a world's history, so no
// result may depend on them.
#pragma once

#include "base/cell_map.h"
#include "base/trie.h"
#include "jobs/jobs.h"
#include "terrain/materials.h"
#include "terrain/page_store.h"
#include "terrain/reaction_log.h"

enum {
    CHUNK_SHIFT = 2,
    CHUNK_TILES = 1 << CHUNK_SHIFT, // tiles along one side of a chunk
    SECTOR_CHUNKS = 64,             // chunks along one side of a sector

    DIRECTORY_SECTORS = SILT_MAX_WORLD_SIZE / (TILE * CHUNK_TILES * SECTOR_CHUNKS) + 1
};

// Each consumer of changes has a list of tiles. The lists are linked through the tiles, so that adding to one
// cannot fail.
typedef enum tile_list {
    LIST_AWAKE,       // the next cellular step visits these
    LIST_CHANGED,     // for the host to redraw
    LIST_UNHASHED,    // their term of the hash is out of date
    LIST_DISTURBED,   // sleeping bodies here must wake
    LIST_UNVERSIONED, // written since the last checkpoint
    LIST_UNLABELED,   // their labels of connected liquid are out of date
    LIST_COUNT
} tile_list;

typedef struct tile {
    page *page;
    void *attachment; // the working data of whoever simulates the tile; it keeps the chunk from being freed
    struct tile_labels *labels; // its connected liquid, if it has any: see sand/lakes/labels.h
    struct tile *next[LIST_COUNT];
    uint64_t hash;
    uint64_t edited_rows;    // written since the attachment's owner last cleared this
    uint64_t unlabeled_rows; // written since it was last labelled
    uint64_t disturbed;      // sub-cells whose solid or liquid mask has changed
    cell at;                 // in tiles
    uint8_t listed;          // a bit for each list that holds it
    bool needs_leveling;     // its liquid may have to find its level
} tile;

typedef struct chunk {
    tile tiles[CHUNK_TILES * CHUNK_TILES];
} chunk;

typedef struct sector {
    chunk *chunks[SECTOR_CHUNKS * SECTOR_CHUNKS];
} sector;

// A tile whose ground has changed. See cuts.h.
typedef struct cut_tile {
    cell at;
    uint64_t had[TILE];  // its ground before the changes
    uint64_t made[TILE]; // the ground that reactions have made
} cut_tile;

typedef struct cut_log {
    ARRAY(cut_tile) tiles;
    const uint32_t *enabled; // the world's `collapse`, or null
    // The rest finds a tile among the first `indexed` entries, and is not state.
    cell_map index;
    index_array entries; // by number in the index; only its capacity is used
    uint32_t indexed;
} cut_log;

// Boxes of tiles. See active.h.
typedef ARRAY(box) region_array;

typedef struct terrain {
    heap *heap;
    jobs *jobs;
    box bounds;
    box enclosure; // beyond this is solid: it is the bounds, but reaches far past each open edge
    bool walled;   // some edge is a wall
    bool leaky;    // some edge is open
    bool has_sky;  // bodies may rise over the top edge and come back
    materials materials;
    page_store pages;
    page *air;     // shared by all tiles that are empty
    page *uniform; // the last page found to be one repeated pixel, which equal pages can share
    tile *lists[LIST_COUNT];
    uint64_t hash;           // the sum of the tiles' hashes
    trie_node *last_version; // see history.h
    bool versioning;         // whether writes are listed in LIST_UNVERSIONED
    region_array active_regions;
    cut_log cuts;
    reaction_log reaction_log;
    sector *sectors[DIRECTORY_SECTORS * DIRECTORY_SECTORS];
} terrain;

// The terrain must be zeroed. It can be freed after a failure. `edges` is as in silt_world_config.
silt_status sl_terrain_init(terrain *terrain, jobs *jobs, box bounds, uint32_t edges);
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

// The directory's column or row for a tile coordinate. The directory starts one chunk before the world.
static inline int32_t directory_index(int32_t tile_coordinate)
{
    return (tile_coordinate >> CHUNK_SHIFT) + 1;
}

// Takes tile coordinates. Returns null where there is no chunk.
static inline tile *terrain_tile(const terrain *terrain, int32_t x, int32_t y)
{
    const uint32_t column = (uint32_t)directory_index(x), row = (uint32_t)directory_index(y);
    if (max_u(column, row) >= DIRECTORY_SECTORS * SECTOR_CHUNKS)
        return NULL;
    const sector *sector = terrain->sectors[row / SECTOR_CHUNKS * DIRECTORY_SECTORS + column / SECTOR_CHUNKS];
    chunk *chunk =
        sector ? sector->chunks[row % SECTOR_CHUNKS * SECTOR_CHUNKS + column % SECTOR_CHUNKS] : NULL;
    return chunk ? &chunk->tiles[(y & (CHUNK_TILES - 1)) * CHUNK_TILES + (x & (CHUNK_TILES - 1))] : NULL;
}

static inline const page *terrain_page(const terrain *terrain, int32_t x, int32_t y)
{
    const tile *tile = terrain_tile(terrain, x, y);
    return tile ? tile->page : terrain->air;
}

// Makes the tile's chunk if there is none. Returns null if memory runs out.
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

// Removes and returns the first tile, or returns null if the list is empty.
static inline tile *terrain_list_pop(terrain *terrain, tile_list list)
{
    tile *tile = terrain->lists[list];
    if (tile) {
        terrain->lists[list] = tile->next[list];
        tile->listed &= (uint8_t) ~(1 << list);
    }
    return tile;
}
