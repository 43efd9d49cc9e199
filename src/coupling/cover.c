#include "coupling/cover.h"

#include "bodies/query/overlap.h"
#include "terrain/read.h"

#include <string.h>

enum {
    MAX_KEPT_TILES = 1024 // that the cover keeps room for once it has been cleared
};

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

// A tile as its bodies are being drawn into it. The outer rim of a pebble is kept apart, since it is cut away
// wherever the pebble touches something.
typedef struct rasterizer {
    const bodies *bodies;
    box pixels;
    cover_tile *masks;
    bool has_pebbles;
    uint64_t rim_cover[TILE], rim_core[TILE];
    uint64_t near_one[TILE], near_two[TILE]; // pixels in the halo of one body, and of several
} rasterizer;

static bool draw_body(void *context, const body *body)
{
    rasterizer *job = context;
    const footprint footprint = footprint_of(job->bodies, body);
    const box rows = box_intersect(footprint_bounds(&footprint), job->pixels);
    const bool pebble = body_is_pebble(job->bodies, body);
    job->has_pebbles |= pebble;
    for (int32_t y = rows.y0; y < rows.y1; y++) {
        const footprint_row row = footprint_row_at(&footprint, job->pixels.x0, y);
        const int32_t i = y - job->pixels.y0;
        job->masks->skin[i] |= row.layers[LAYER_SKIN];
        job->masks->cover[i] |= row.layers[pebble ? LAYER_PORE : LAYER_EXACT];
        job->masks->core[i] |= row.layers[pebble ? LAYER_PORE_CORE : LAYER_CORE];
        job->rim_cover[i] |= row.layers[LAYER_EXACT];
        job->rim_core[i] |= row.layers[LAYER_CORE];
        job->near_two[i] |= job->near_one[i] & row.layers[LAYER_HALO];
        job->near_one[i] |= row.layers[LAYER_HALO];
    }
    return true;
}

// Adds the pixels beside, over and under those of a row, within the tile.
static uint64_t dilate(const uint64_t rows[TILE], int32_t y)
{
    const uint64_t column = rows[max_i(y - 1, 0)] | rows[y] | rows[min_i(y + 1, TILE - 1)];
    return column | column << 1 | column >> 1;
}

// Adds the rims of the pebbles, but for a channel at each contact with a body or with the ground. The core
// keeps further back, so that a channel can shift a little without driving any liquid out.
static void add_rims(rasterizer *job, const uint64_t solid[TILE])
{
    uint64_t channels[TILE];
    for (int32_t y = 0; y < TILE; y++)
        channels[y] = job->near_two[y] | dilate(solid, y);
    for (int32_t y = 0; y < TILE; y++) {
        job->masks->cover[y] |= job->rim_cover[y] & ~channels[y];
        job->masks->core[y] |= job->rim_core[y] & ~dilate(channels, y);
    }
}

static void rasterize_tile(const bodies *bodies, cell tile, cover_tile *masks)
{
    memset(masks, 0, sizeof *masks);
    if (bodies->count == 0)
        return;
    rasterizer job = {.bodies = bodies, .pixels = tile_pixels(tile), .masks = masks};
    sl_bodies_visit(bodies, box_grow(job.pixels, 2), draw_body, &job);
    if (job.has_pebbles)
        add_rims(&job, terrain_page(bodies->terrain, tile.x, tile.y)->masks[MASK_SOLID]);
}

static void rasterize_requested(void *context, uint32_t block)
{
    const cover *cover = context;
    const uint32_t number = cover->tiles.count + block;
    rasterize_tile(cover->bodies, cover->index.cells.at[number], &cover->tiles.at[number]);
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
    rasterize_tile(cover->bodies, tile, scratch);
    return scratch;
}

typedef struct skin_query {
    const bodies *bodies;
    cell first;
    uint64_t bits;
} skin_query;

static bool add_skin(void *context, const body *body)
{
    skin_query *query = context;
    const footprint footprint = footprint_of(query->bodies, body);
    query->bits |= footprint_row_at(&footprint, query->first.x, query->first.y).layers[LAYER_SKIN];
    return true;
}

uint64_t sl_skin_among(const bodies *bodies, int32_t x, int32_t y, uint64_t pixels)
{
    skin_query query = {bodies, {x, y}, 0};
    if (pixels && bodies->count > 0)
        sl_bodies_visit(bodies,
                        box_grow((box){x + lowest_bit(pixels), y, x + highest_bit(pixels) + 1, y + 1}, 2),
                        add_skin, &query);
    return query.bits & pixels;
}
