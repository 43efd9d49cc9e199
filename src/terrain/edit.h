// Bulk edits. Each kind of edit says what it does to a row of pixels; this applies it, tile by tile, on the
// pool, and either wholly or not at all.
#pragma once

#include "terrain/terrain.h"

#include <silt/terrain.h>

// What an edit does to the part of one tile that lies within its bounds.
typedef enum coverage {
    COVERS_NOTHING,
    COVERS_SOME,
    COVERS_ALL_ALIKE // every pixel is replaced, in the same way as in every other tile that says so
} coverage;

typedef struct edit {
    box bounds;
    bool only_removes; // so it can pass over the air
    const void *context;
    // Null means COVERS_SOME everywhere.
    coverage (*covers)(const void *context, box part);
    // Changes the `count` pixels that start at `first`. Workers call it.
    void (*rewrite)(const void *context, cell first, int32_t count, pixel *row);
} edit;

silt_status sl_terrain_edit(terrain *terrain, const edit *edit);

typedef struct disc {
    silt_point center;
    float radius;
} disc;

// The pixels of row `y` whose centres lie in the disc, as a box that may be empty.
box sl_disc_row(disc disc, int32_t y);
box sl_disc_bounds(disc disc);

// Paints `bounds`, or only the part of it in `within` if that is not null. `key` picks the pixels of a
// partial fill.
silt_status sl_terrain_paint(terrain *terrain, box bounds, const disc *within, const silt_brush *brush,
                             uint64_t key);
silt_status sl_terrain_dig(terrain *terrain, disc disc);

// As silt_terrain_remove_islands, in a box within the world. It adds to `removed`.
silt_status sl_terrain_remove_islands(terrain *terrain, box inside, uint32_t size, uint32_t *removed);
