// The terrain is traced in squares, each from a window that is twice as wide, so that its smoothing agrees
// with that of its neighbours. A row of the window is one word.
#include "bodies/shapes/terrain_outline.h"

#include "base/digest.h"
#include "terrain/window.h"

enum {
    SQUARE_SHIFT = 5,
    SQUARE = 1 << SQUARE_SHIFT, // px
    WINDOW = 2 * SQUARE,
    BORDER = SQUARE / 2,
    SPARE_ITEMS = 256 // patches and edges that a cache may hold beyond twice what it uses
};

_Static_assert((int)BORDER > (int)OUTLINE_REACH, "a window holds all that its square's outline depends on");

// In px. Squares are shifted by this, so that no corner and no midpoint of a stair lies on their sides.
static const float SHIFT = 0.25F;

void sl_outline_cache_begin_round(outline_cache *cache)
{
    if (cache->patches.count + cache->edges.count > 2 * cache->used + SPARE_ITEMS) {
        sl_cell_map_clear(&cache->squares);
        cache->patches.count = cache->edges.count = 0;
    }
    cache->round++;
    cache->used = 0;
}

static bool trace_patch(outline_cache *cache, const uint64_t rows[WINDOW], outline_patch *patch)
{
    const edge_array *traced = &cache->tracer.edges;
    if (!sl_trace_outline_within(&cache->tracer, &(bitmap){rows, 1, WINDOW}, (float)BORDER + SHIFT,
                                 (float)(BORDER + SQUARE) + SHIFT) ||
        !ARRAY_RESERVE(cache->tracer.heap, cache->edges, cache->edges.count + traced->count))
        return false;
    patch->first = cache->edges.count;
    patch->count = traced->count;
    for (uint32_t i = 0; i < traced->count; i++) {
        edge own = traced->at[i];
        own.from = vec_offset(own.from, -BORDER);
        own.to = vec_offset(own.to, -BORDER);
        cache->edges.at[cache->edges.count++] = own;
    }
    return true;
}

// Returns null if memory runs out.
static const outline_patch *find_patch(outline_cache *cache, const terrain *terrain, cell square)
{
    if (!ARRAY_RESERVE(terrain->heap, cache->patches, cache->patches.count + 1))
        return NULL;
    const uint32_t number = sl_cell_map_add(&cache->squares, terrain->heap, square);
    if (number == NOT_IN_MAP)
        return NULL;
    if (number == cache->patches.count)
        cache->patches.at[cache->patches.count++] = (outline_patch){0};
    outline_patch *patch = &cache->patches.at[number];
    if (patch->checked == cache->round)
        return patch;

    uint64_t rows[WINDOW], all = UINT64_MAX;
    const cell corner = {square.x * SQUARE - BORDER, square.y * SQUARE - BORDER};
    sl_terrain_read_window(terrain, MASK_SOLID,
                           (box){corner.x, corner.y, corner.x + WINDOW, corner.y + WINDOW}, rows);
    for (int32_t y = 0; y < WINDOW; y++)
        all &= rows[y];
    const uint64_t key = sl_digest(0, rows, sizeof rows);
    if (all == UINT64_MAX)
        patch->count = 0;
    else if ((patch->checked == 0 || patch->key != key) && !trace_patch(cache, rows, patch))
        return NULL;
    patch->key = key;
    patch->checked = cache->round;
    cache->used += 1 + patch->count;
    return patch;
}

static bool gather_square(outline_cache *cache, const terrain *terrain, cell square, box pixels,
                          position origin)
{
    const cell corner = {square.x * SQUARE, square.y * SQUARE};
    const box own = {corner.x, corner.y, corner.x + SQUARE, corner.y + SQUARE};
    if (!sl_terrain_may_have(terrain, 1 << MASK_SOLID, box_intersect(box_grow(own, 2), box_grow(pixels, 2))))
        return true;
    const outline_patch *patch = find_patch(cache, terrain, square);
    if (!patch || !ARRAY_RESERVE(terrain->heap, cache->gathered, cache->gathered.count + patch->count))
        return false;
    const vec min = {(float)(pixels.x0 - corner.x), (float)(pixels.y0 - corner.y)};
    const vec max = {(float)(pixels.x1 - corner.x), (float)(pixels.y1 - corner.y)};
    const vec shift = position_sub(pixel_corner(corner), origin);
    for (uint32_t i = patch->first; i < patch->first + patch->count; i++) {
        edge each = cache->edges.at[i];
        const vec low = vec_min(each.from, each.to), high = vec_max(each.from, each.to);
        if (low.x > max.x || low.y > max.y || high.x < min.x || high.y < min.y)
            continue;
        each.from = vec_add(each.from, shift);
        each.to = vec_add(each.to, shift);
        cache->gathered.at[cache->gathered.count++] = each;
    }
    return true;
}

bool sl_terrain_collider(outline_cache *cache, const terrain *terrain, box pixels, position origin,
                         collider *made)
{
    cache->tracer.heap = terrain->heap;
    cache->gathered.count = 0;
    pixels = box_intersect(pixels, box_grow(terrain->walled ? terrain->enclosure : terrain->bounds, 1));
    for (int32_t y = (pixels.y0 - 1) >> SQUARE_SHIFT; y <= pixels.y1 >> SQUARE_SHIFT; y++)
        for (int32_t x = (pixels.x0 - 1) >> SQUARE_SHIFT; x <= pixels.x1 >> SQUARE_SHIFT; x++)
            if (!gather_square(cache, terrain, (cell){x, y}, pixels, origin))
                return false;
    const uint32_t count = edge_block_count(cache->gathered.count);
    // Even with no edges the blocks must not be null, because they are walked by pointer.
    if (!ARRAY_RESERVE(terrain->heap, cache->blocks, max_u(count, 1)))
        return false;
    sl_pack_edges(cache->gathered.at, cache->gathered.count, cache->blocks.at);
    *made = (collider){.pose = {NULL, origin, {1, 0}},
                       .terrain = terrain,
                       .blocks = cache->blocks.at,
                       .block_count = count,
                       .radius = SILT_MAX_WORLD_SIZE};
    return true;
}

cell sl_touched_pixel(const terrain *terrain, position at, vec inward)
{
    // The outline is within a pixel of the surface, and a corner may lie just beside its own pixel.
    const cell middle = position_pixel(position_add(at, vec_scale(inward, 0.5F)));
    static const cell OFFSETS[] = {{0, 0},  {0, 1}, {-1, 0},  {1, 0}, {0, -1},
                                   {-1, 1}, {1, 1}, {-1, -1}, {1, -1}};
    for (size_t i = 0; i < COUNT_OF(OFFSETS); i++) {
        const cell pixel = {middle.x + OFFSETS[i].x, middle.y + OFFSETS[i].y};
        if (terrain_has(terrain, MASK_SOLID, pixel))
            return pixel;
    }
    return middle;
}

void sl_outline_cache_free(outline_cache *cache, heap *heap)
{
    cache->tracer.heap = heap;
    sl_tracer_free(&cache->tracer);
    sl_cell_map_free(&cache->squares, heap);
    ARRAY_FREE(heap, cache->patches);
    ARRAY_FREE(heap, cache->edges);
    ARRAY_FREE(heap, cache->gathered);
    ARRAY_FREE(heap, cache->blocks);
}
