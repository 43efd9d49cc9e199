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

// Visits the tiles of the chunks that exist within a box of tiles, in an order set by their coordinates.
typedef void tile_visitor(void *context, tile *tile);
void sl_terrain_visit(const terrain *terrain, box tiles, tile_visitor *visit, void *context);

// Reading

// The bits of a tile's row that lie beyond the world.
static inline uint64_t terrain_outside(const terrain *terrain, int32_t tile_x, int32_t y)
{
    if (y < 0 || y >= terrain->bounds.y1)
        return UINT64_MAX;
    return ~bit_span(-tile_x * TILE, terrain->bounds.x1 - tile_x * TILE);
}

// A tile's row of a mask. The walls around a world count as solid.
static inline uint64_t terrain_word(const terrain *terrain, mask_kind mask, int32_t tile_x, int32_t y)
{
    const uint64_t word = terrain_page(terrain, tile_x, y >> TILE_SHIFT)->masks[mask][y & (TILE - 1)];
    return mask == MASK_SOLID && terrain->walled ? word | terrain_outside(terrain, tile_x, y) : word;
}

// The 64 pixels that start at (x, y).
static inline uint64_t terrain_bits(const terrain *terrain, mask_kind mask, int32_t x, int32_t y)
{
    const int32_t shift = x & (TILE - 1);
    const uint64_t first = terrain_word(terrain, mask, x >> TILE_SHIFT, y) >> shift;
    return shift ? first | terrain_word(terrain, mask, (x >> TILE_SHIFT) + 1, y) << (TILE - shift) : first;
}

static inline bool terrain_has(const terrain *terrain, mask_kind mask, cell at)
{
    if (mask == MASK_SOLID && !box_holds(terrain->bounds, at))
        return terrain->walled;
    const page *page = terrain_page(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    return page->masks[mask][at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1;
}

static inline pixel terrain_pixel(const terrain *terrain, cell at)
{
    const page *page = terrain_page(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    return page_pixel(page, at.x & (TILE - 1), at.y & (TILE - 1));
}

static inline bool terrain_is_air(const terrain *terrain, const page *page)
{
    return page == terrain->air || sl_page_is_air(page);
}

// The material that a body meets at a solid pixel: steel beyond the world.
static inline uint32_t terrain_surface(const terrain *terrain, cell at)
{
    return box_holds(terrain->bounds, at) ? terrain_pixel(terrain, at).material : SILT_STEEL;
}

// False if the summaries show that a box has no pixel of any of the masks in the bit set `masks`.
bool sl_terrain_may_have(const terrain *terrain, uint32_t masks, box pixels);

// Copies `count` pixels of one row out.
void sl_terrain_read_row(const terrain *terrain, cell first, int32_t count, pixel *row);

// Writing

// Gives the tile a plain page that nothing else shares. False means no memory.
bool sl_terrain_own_page(terrain *terrain, tile *tile);

// Gives the tile a share of another page, to be redrawn and hashed. It wakes nothing.
void sl_terrain_put_page(terrain *terrain, tile *tile, page *page);

// Swaps a page of one repeated pixel, or the unchanged copy of a checkpoint's, for a shared one.
void sl_terrain_deduplicate_page(terrain *terrain, tile *tile);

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

// Where a tile's pixels were written, in its own coordinates.
typedef struct tile_change {
    uint64_t rows, columns;
    uint64_t disturbed; // as in tile
    bool needs_leveling;
} tile_change;

// Every write ends here, once the page's masks are right: it wakes the tile and the neighbours that the
// change is near, and marks it for redrawing and hashing.
void sl_terrain_note_change(terrain *terrain, tile *tile, tile_change change);

// The same, but it leaves the caller to wake those of the tiles that it gives which are not air.
box sl_terrain_mark_change(terrain *terrain, tile *tile, tile_change change);

// Takes the memory for writing a pixel, so that sl_terrain_set cannot fail there.
bool sl_terrain_make_writable(terrain *terrain, cell at);

// Writes one pixel inside the world. False means no memory.
bool sl_terrain_set(terrain *terrain, cell at, pixel value);

// Wakes the tiles that a box of pixels touches, and has their liquid find its level.
void sl_terrain_wake(terrain *terrain, box pixels);

// Frees the chunks that are all air and that nothing refers to.
void sl_terrain_free_empty_chunks(terrain *terrain);

// Brings every tile's `hash` up to date, and gives their sum.
uint64_t sl_terrain_hash(terrain *terrain);
