// A shape: the pixels of a body, with their mask, their outline and how their mass is spread.
//
// A shape never changes. It counts its references, and the bodies and checkpoints that have equal shapes
// share one. A draft (draft.h) makes a new shape, which shares its unchanged tiles with the old one.
// References are counted only on the thread that runs the step, but any number of threads may read.
//
// Pixels are numbered as in the picture that the body was first made from, from 0 up to SILT_MAX_SHAPE_SIZE.
// They keep those coordinates when others are removed, and in every piece that breaks off.
#pragma once

#include "bodies/shapes/outline.h"
#include "terrain/material_set.h"
#include "terrain/pixel.h"

#include <silt/shape.h>

enum {
    SHAPE_TILES = SILT_MAX_SHAPE_SIZE / TILE // along one side of the picture
};

// No pixel is further than this from a shape's centre of mass, in px.
#define MAX_SHAPE_RADIUS 1450.0F

#define MAX_THICKNESS 16 // px

// Sums over pixels of their weight, and of that times their x, their y and their squared distance from the
// picture's corner.
typedef struct moments {
    double mass, x, y, squares;
} moments;

// The pixels of a shape within one square of TILE px.
typedef struct shape_tile {
    uint32_t refs;
    box bounds; // the least that holds its pixels
    uint64_t hash;
    material_set material_set; // those of its pixels
    moments uniform, by_material;
    uint32_t revision;  // of the materials, when `by_material` was summed
    uint64_t *rows;     // a word for each row of `bounds`, whose bit 0 is the square's left column
    uint32_t *colors;   // packed, row by row within `bounds`
    uint8_t *materials; // in the same order
} shape_tile;

// How a shape's mass is spread. It is fixed when the shape is made, even if a material changes later.
typedef struct shape_mass {
    vec center; // of mass, in the picture
    // In px. A uniform disc of this radius and the same mass has the same moment of inertia.
    float rim_radius;
    float density;    // the mean of its pixels' materials, or 1 if it is uniform
    uint32_t uniform; // 1 if all its pixels weigh the same, because the game gave a density
} shape_mass;

typedef struct shape {
    uint32_t refs;
    uint32_t pixel_count;   // at least 1
    box bounds;             // the least that holds its pixels
    material_set materials; // those of its pixels
    shape_mass mass;
    float radius;    // px from the centre of mass to the furthest corner of a pixel
    float thickness; // px: about that of its thinnest part, up to MAX_THICKNESS

    const edge *edges; // its outline, measured from the centre of mass
    uint32_t edge_count;
    const struct edge_block *blocks; // the same edges, as collision reads them

    bitmap mask;        // its first bit is the pixel `mask_corner`
    cell mask_corner;   // its x is a multiple of TILE
    box tile_bounds;    // in tiles
    shape_tile **tiles; // row by row within `tile_bounds`; null where there are no pixels

    uint64_t hash;
    size_t size;        // of its block of memory
    struct shape *next; // in its bucket of the pool
    uint32_t number;    // scratch: its place in a file
} shape;

// A hash table of every shape of a world, which lets equal ones be found. It holds no references.
typedef struct shape_pool {
    heap *heap;
    ARRAY(shape *) buckets; // their count is a power of two
    uint32_t count;
} shape_pool;

static inline bool shape_has(const shape *shape, cell at)
{
    return bitmap_has(&shape->mask, (cell){at.x - shape->mask_corner.x, at.y - shape->mask_corner.y});
}

// Returns the mask of one row of a tile, anywhere in or outside the picture.
static inline uint64_t shape_word(const shape *shape, int32_t tile_x, int32_t y)
{
    const int32_t word = tile_x - shape->tile_bounds.x0, row = y - shape->mask_corner.y;
    const bool inside =
        (uint32_t)word < (uint32_t)shape->mask.words && (uint32_t)row < (uint32_t)shape->mask.height;
    return inside ? shape->mask.rows[row * shape->mask.words + word] : 0;
}

// Returns the mask of the 64 pixels that start at (x, y). Bit 0 is the leftmost.
static inline uint64_t shape_bits(const shape *shape, int32_t x, int32_t y)
{
    const int32_t shift = x & (TILE - 1);
    const uint64_t first = shape_word(shape, x >> TILE_SHIFT, y) >> shift;
    return shift ? first | shape_word(shape, (x >> TILE_SHIFT) + 1, y) << (TILE - shift) : first;
}

// Takes tile coordinates. Returns null where the shape has no pixels.
static inline shape_tile *shape_tile_at(const shape *shape, cell at)
{
    const box tiles = shape->tile_bounds;
    return box_holds(tiles, at) ? shape->tiles[(at.y - tiles.y0) * (tiles.x1 - tiles.x0) + at.x - tiles.x0]
                                : NULL;
}

// The pixel must be within the tile's bounds.
static inline pixel shape_tile_pixel(const shape_tile *tile, cell at)
{
    const box bounds = tile->bounds;
    const int32_t index = (at.y - bounds.y0) * (bounds.x1 - bounds.x0) + at.x - bounds.x0;
    return (pixel){tile->colors[index], tile->materials[index]};
}

// Returns air wherever the shape has no pixel.
static inline pixel shape_pixel(const shape *shape, cell at)
{
    if (!shape_has(shape, at))
        return (pixel){0, SILT_AIR};
    return shape_tile_pixel(shape_tile_at(shape, (cell){at.x >> TILE_SHIFT, at.y >> TILE_SHIFT}), at);
}

static inline shape *shape_retain(shape *shape)
{
    shape->refs++;
    return shape;
}

// These two accept null.
void sl_shape_release(shape_pool *pool, shape *shape);
void sl_shape_tile_release(heap *heap, shape_tile *tile);

// Makes a tile with one reference, whose arrays are still to be filled. Null means no memory.
shape_tile *sl_shape_tile_allocate(heap *heap, box bounds);

// Returns a reference to the shape that has these tiles and this mass, and makes it if the pool has none.
// `tiles` is the whole picture, and must have a pixel. Null means no memory.
shape *sl_shape_make(shape_pool *pool, shape_tile *const tiles[SHAPE_TILES * SHAPE_TILES], shape_mass mass);

// All of its shapes must have been released.
void sl_shape_pool_free(shape_pool *pool);
