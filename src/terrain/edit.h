// Bulk edits. Each kind of edit says what it does to a row of pixels. This applies it to the tiles in
// parallel, and either completely or not at all.
#pragma once

#include "terrain/write.h"

#include <silt/terrain.h>

// What an edit does to the part of one tile that lies within its bounds.
typedef enum coverage {
    COVERS_NOTHING,
    COVERS_SOME,
    COVERS_ALL_ALIKE // every pixel is replaced, in the same way as in every other tile that says so
} coverage;

typedef struct edit {
    box bounds;
    bool only_removes; // the edit never changes air, so empty tiles are skipped
    const void *context;
    // Null means COVERS_SOME everywhere.
    coverage (*covers)(const void *context, box part);
    // Changes the `count` pixels that start at `first`. Workers call it.
    void (*rewrite)(const void *context, cell first, int32_t count, pixel *row);
    bool loads; // it loads or unloads part of a map, so it cuts nothing loose
} edit;

silt_status sl_terrain_edit(terrain *terrain, const edit *edit);
