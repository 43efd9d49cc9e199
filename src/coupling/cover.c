#include "coupling/cover.h"

#include "bodies/footprint/nearby.h"
#include "coupling/draw_cover.h"
#include "terrain/read.h"

enum {
    MAX_KEPT_TILES = 1024 // that the cover keeps room for once it has been cleared
};

static const cover_tile NO_COVER = {{0}, {0}, {0}};

void sl_cover_free(cover *cover)
{
    sl_cell_map_free(&cover->index, cover->bodies->heap);
    ARRAY_FREE(cover->bodies->heap, cover->tiles);
}

void sl_cover_clear(cover *cover)
{
    if (cover->tiles.capacity > MAX_KEPT_TILES && cover->tiles.count < cover->tiles.capacity / 4)
        sl_cover_free(cover);
    sl_cell_map_clear(&cover->index);
    cover->tiles.count = 0;
}

bool sl_cover_request(cover *cover, box pixels)
{
    const box tiles = box_intersect(tiles_of(pixels), tiles_of(cover->bodies->terrain->bounds));
    for (int32_t y = tiles.y0; y < tiles.y1; y++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            if (sl_cell_map_add(&cover->index, cover->bodies->heap, (cell){x, y}) == NOT_IN_MAP)
                return false;
    return true;
}

// Returns false, and leaves the masks alone, if no body is near the tile.
static bool rasterize_tile(const bodies *bodies, cell tile, cover_tile *masks)
{
    return bodies->count > 0 && PICK_KERNEL(bodies->jobs, sl_draw_cover)(bodies, tile, masks);
}

static void rasterize_requested(void *context, uint32_t block)
{
    const cover *cover = context;
    const uint32_t number = cover->tiles.count + block;
    if (!rasterize_tile(cover->bodies, cover->index.cells.at[number], &cover->tiles.at[number]))
        cover->tiles.at[number] = NO_COVER;
}

bool sl_cover_rasterize(cover *cover)
{
    const uint32_t count = cover->index.cells.count;
    if (!ARRAY_RESERVE(cover->bodies->heap, cover->tiles, count))
        return false;
    sl_jobs_run(cover->bodies->jobs, "coupling.cover", rasterize_requested, cover,
                count - cover->tiles.count);
    cover->tiles.count = count;
    return true;
}

const cover_tile *sl_cover_tile(const cover *cover, cell tile, cover_tile *scratch)
{
    const uint32_t number = cell_map_find(&cover->index, tile);
    if (number < cover->tiles.count)
        return &cover->tiles.at[number];
    return rasterize_tile(cover->bodies, tile, scratch) ? scratch : &NO_COVER;
}

typedef struct skin_query {
    const bodies *bodies;
    box pixels;
    uint64_t *rows;
} skin_query;

static bool add_skins(void *context, body_group group)
{
    const skin_query *query = context;
    for (uint32_t i = 0; i < group.count; i++) {
        const footprint footprint = footprint_of(query->bodies, group.at[i]);
        const box rows = box_intersect(footprint_bounds(&footprint), query->pixels);
        for (int32_t y = rows.y0; y < rows.y1; y++)
            query->rows[y - query->pixels.y0] |= footprint_bits(&footprint, LAYER_SKIN, query->pixels.x0, y);
    }
    return true;
}

void sl_find_skin(const bodies *bodies, box pixels, uint64_t *rows)
{
    for (int32_t y = 0; y < pixels.y1 - pixels.y0; y++)
        rows[y] = 0;
    if (bodies->count > 0)
        sl_visit_nearby(bodies, box_grow(pixels, COVER_MARGIN), add_skins,
                        &(skin_query){bodies, pixels, rows});
}
