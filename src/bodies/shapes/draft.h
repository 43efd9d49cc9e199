// Drafts, in which the pixels of a new shape are put together.
//
// A draft starts empty or as a copy of a shape. It copies a tile only when a pixel of it is written, so the
// cost of an edit follows the tiles that it touches, plus the length of the outline.
#pragma once

#include "bodies/shapes/shape.h"
#include "terrain/materials.h"

// It starts as `{.pool = pool}`, which is empty, and must be freed whatever happens.
typedef struct shape_draft {
    shape_pool *pool;
    shape_tile *tiles[SHAPE_TILES * SHAPE_TILES];      // each is a reference, or null
    struct open_tile *open[SHAPE_TILES * SHAPE_TILES]; // the tiles that have been written
} shape_draft;

// Fills an empty draft with all of a shape of the same pool.
void sl_draft_copy(shape_draft *draft, const shape *from);

// Fills one empty tile of a draft with the pixels of a shape that `rows` has bits for. `at` is in tiles. This
// is how a shape is split. False means no memory.
bool sl_draft_copy_masked(shape_draft *draft, const shape *from, cell at, const uint64_t rows[TILE]);

// Writes a pixel within the picture. Air removes one. False means no memory.
bool sl_draft_set(shape_draft *draft, cell at, pixel value);

// Gives a reference to the draft's shape in `made`, or null if it has no pixels. Its pixels weigh what their
// materials do, or all the same if `uniform` is set. False means no memory.
bool sl_draft_finish(shape_draft *draft, const materials *materials, bool uniform, shape **made);

// The same, for a shape whose mass is known already, because it comes from a file or from another world.
bool sl_draft_finish_with_mass(shape_draft *draft, shape_mass mass, shape **made);

// Leaves the draft empty, and ready to be used again.
void sl_draft_free(shape_draft *draft);

// Gives a reference to a copy of another world's shape. `material_ids` has this world's id for each of that
// world's materials, or air where it has none. If it is null, the ids are the same.
silt_status sl_shape_import(shape_pool *pool, const shape *from, const uint8_t *material_ids, shape **made);
