// Assembling shapes from their tiles, finding equal ones, and freeing them.
#include "bodies/shapes/shape.h"

#include "base/digest.h"
#include "base/random.h"
#include "bodies/shapes/edge_blocks.h"

#include <string.h>

enum {
    FIRST_BUCKETS = 16
};

// Tiles. The arrays follow the struct in one block.

static size_t area_of(box bounds)
{
    return (size_t)(bounds.x1 - bounds.x0) * (size_t)(bounds.y1 - bounds.y0);
}

static size_t tile_array_bytes(box bounds)
{
    return (size_t)(bounds.y1 - bounds.y0) * sizeof(uint64_t) + area_of(bounds) * (sizeof(uint32_t) + 1);
}

shape_tile *sl_shape_tile_allocate(heap *heap, box bounds)
{
    shape_tile *tile = sl_alloc(heap, sizeof *tile + tile_array_bytes(bounds));
    if (!tile)
        return NULL;
    *tile = (shape_tile){.refs = 1, .bounds = bounds, .rows = (uint64_t *)(tile + 1)};
    tile->colors = (uint32_t *)(tile->rows + (bounds.y1 - bounds.y0));
    tile->materials = (uint8_t *)(tile->colors + area_of(bounds));
    return tile;
}

void sl_shape_tile_release(heap *heap, shape_tile *tile)
{
    if (tile && --tile->refs == 0)
        sl_free(heap, tile, sizeof *tile + tile_array_bytes(tile->bounds));
}

static bool boxes_equal(box a, box b)
{
    return box_contains(a, b) && box_contains(b, a);
}

static bool tiles_equal(const shape_tile *a, const shape_tile *b)
{
    return a == b || (a && b && boxes_equal(a->bounds, b->bounds) &&
                      memcmp(a->rows, b->rows, tile_array_bytes(a->bounds)) == 0);
}

// The pool

static shape **bucket_of(const shape_pool *pool, uint64_t hash)
{
    return &pool->buckets.at[hash & (pool->buckets.count - 1)];
}

static void link_shape(const shape_pool *pool, shape *shape)
{
    shape->next = *bucket_of(pool, shape->hash);
    *bucket_of(pool, shape->hash) = shape;
}

static bool make_room(shape_pool *pool)
{
    if (pool->count < pool->buckets.count)
        return true;
    shape_pool old = *pool;
    const uint32_t count = max_u(2 * old.buckets.count, FIRST_BUCKETS);
    pool->buckets = (__typeof__(pool->buckets)){0};
    if (!ARRAY_RESERVE_ZEROED(pool->heap, pool->buckets, count)) {
        *pool = old;
        return false;
    }
    pool->buckets.count = count;
    for (uint32_t i = 0; i < old.buckets.count; i++) {
        for (shape *each = old.buckets.at[i], *next; each; each = next) {
            next = each->next;
            link_shape(pool, each);
        }
    }
    ARRAY_FREE(pool->heap, old.buckets);
    return true;
}

void sl_shape_release(shape_pool *pool, shape *shape)
{
    if (!shape || --shape->refs > 0)
        return;
    struct shape **link = bucket_of(pool, shape->hash);
    while (*link != shape)
        link = &(*link)->next;
    *link = shape->next;
    pool->count--;
    for (size_t i = 0; i < area_of(shape->tile_bounds); i++)
        sl_shape_tile_release(pool->heap, shape->tiles[i]);
    sl_free(pool->heap, shape, shape->size);
}

void sl_shape_pool_free(shape_pool *pool)
{
    ARRAY_FREE(pool->heap, pool->buckets);
}

// Making a shape

// Returns a shape that has only what can be read off its tiles' headers.
static shape summarize(shape_tile *const tiles[], shape_mass mass)
{
    shape summary = {.refs = 1, .mass = mass, .hash = sl_digest(0, &mass, sizeof mass)};
    for (int32_t i = 0; i < SHAPE_TILES * SHAPE_TILES; i++) {
        if (!tiles[i])
            continue;
        summary.bounds = summary.pixel_count ? box_union(summary.bounds, tiles[i]->bounds) : tiles[i]->bounds;
        summary.pixel_count += (uint32_t)tiles[i]->uniform.mass;
        material_set_unite(&summary.materials, &tiles[i]->material_set);
        summary.hash = hash_join(summary.hash, tiles[i]->hash);
    }
    const box bounds = summary.bounds;
    summary.tile_bounds = (box){bounds.x0 / TILE, bounds.y0 / TILE, (bounds.x1 + TILE - 1) / TILE,
                                (bounds.y1 + TILE - 1) / TILE};
    summary.mask_corner = (cell){summary.tile_bounds.x0 * TILE, bounds.y0};
    summary.mask = (bitmap){NULL, summary.tile_bounds.x1 - summary.tile_bounds.x0, bounds.y1 - bounds.y0};
    return summary;
}

static bool masses_equal(const shape_mass *a, const shape_mass *b)
{
    return a->center.x == b->center.x && a->center.y == b->center.y && a->rim_radius == b->rim_radius &&
           a->density == b->density && a->uniform == b->uniform;
}

static bool matches(const shape *known, const shape *summary, shape_tile *const tiles[])
{
    bool equal = known->hash == summary->hash && masses_equal(&known->mass, &summary->mass);
    for (int32_t i = 0; equal && i < SHAPE_TILES * SHAPE_TILES; i++)
        equal = tiles_equal(shape_tile_at(known, (cell){i % SHAPE_TILES, i / SHAPE_TILES}), tiles[i]);
    return equal;
}

static size_t mask_bytes(const shape *shape)
{
    return (size_t)shape->mask.words * (size_t)shape->mask.height * sizeof(uint64_t);
}

// Gathers the tiles' rows into a zeroed mask, and measures the radius.
static void fill_mask(shape *summary, shape_tile *const tiles[], uint64_t *mask)
{
    const vec center = summary->mass.center;
    float furthest = 0;
    for (int32_t i = 0; i < SHAPE_TILES * SHAPE_TILES; i++) {
        const shape_tile *tile = tiles[i];
        const int32_t column = i % SHAPE_TILES;
        for (int32_t row = 0; tile && row < tile->bounds.y1 - tile->bounds.y0; row++) {
            const uint64_t bits = tile->rows[row];
            const int32_t y = tile->bounds.y0 + row;
            if (!bits)
                continue;
            mask[(y - summary->bounds.y0) * summary->mask.words + column - summary->tile_bounds.x0] = bits;
            const float across = max_f(center.x - (float)(column * TILE + lowest_bit(bits)),
                                       (float)(column * TILE + highest_bit(bits) + 1) - center.x);
            const float down = max_f(center.y - (float)y, (float)(y + 1) - center.y);
            furthest = max_f(furthest, square(across) + square(down));
        }
    }
    summary->mask.rows = mask;
    summary->radius = sqrtf(furthest);
}

// Probes inward from the middle of each side.
static float measure_thickness(const shape *shape)
{
    int32_t thinnest = MAX_THICKNESS;
    for (uint32_t i = 0; i < shape->edge_count; i++) {
        const edge *side = &shape->edges[i];
        const vec middle = vec_scale(vec_add(side->from, side->to), 0.5F);
        for (int32_t depth = 1; depth < thinnest; depth++) {
            const vec point =
                vec_add(vec_add_scaled(middle, side->normal, -0.5F - (float)depth), shape->mass.center);
            thinnest = shape_has(shape, (cell){floor_i(point.x), floor_i(point.y)}) ? thinnest : depth;
        }
    }
    return (float)thinnest;
}

// Copies a summary, with its mask, its tiles and its outline, into one block.
static shape *assemble(heap *heap, const shape *summary, shape_tile *const tiles[], const edge_array *outline)
{
    const box span = summary->tile_bounds;
    const size_t plain_size = sizeof(shape) + mask_bytes(summary) + area_of(span) * sizeof(shape_tile *) +
                              outline->count * sizeof(edge);
    const size_t blocks_offset = (plain_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    const size_t size = blocks_offset + edge_block_count(outline->count) * sizeof(edge_block);
    shape *made = sl_alloc(heap, size);
    if (!made)
        return NULL;
    *made = *summary;
    made->size = size;
    made->mask.rows = memcpy(made + 1, summary->mask.rows, mask_bytes(summary));
    made->tiles = (shape_tile **)((char *)(made + 1) + mask_bytes(summary));
    shape_tile **next = made->tiles;
    for (int32_t y = span.y0; y < span.y1; y++) {
        for (int32_t x = span.x0; x < span.x1; x++, next++) {
            *next = tiles[y * SHAPE_TILES + x];
            if (*next)
                (*next)->refs++;
        }
    }
    edge *edges = (edge *)next;
    const vec shift =
        vec_sub((vec){(float)made->mask_corner.x, (float)made->mask_corner.y}, made->mass.center);
    for (uint32_t i = 0; i < outline->count; i++) {
        edges[i] = outline->at[i];
        edges[i].from = vec_add(edges[i].from, shift);
        edges[i].to = vec_add(edges[i].to, shift);
    }
    edge_block *blocks = (edge_block *)((char *)made + blocks_offset);
    sl_pack_edges(edges, outline->count, blocks);
    made->blocks = blocks;
    made->edges = edges;
    made->edge_count = outline->count;
    made->thickness = measure_thickness(made);
    return made;
}

shape *sl_shape_make(shape_pool *pool, shape_tile *const tiles[SHAPE_TILES * SHAPE_TILES], shape_mass mass)
{
    if (!make_room(pool))
        return NULL;
    shape summary = summarize(tiles, mass);
    for (shape *known = *bucket_of(pool, summary.hash); known; known = known->next)
        if (matches(known, &summary, tiles))
            return shape_retain(known);

    uint64_t *mask = sl_alloc_zeroed(pool->heap, mask_bytes(&summary));
    if (!mask)
        return NULL;
    fill_mask(&summary, tiles, mask);
    tracer tracer = {.heap = pool->heap};
    shape *made = sl_trace_outline(&tracer, &summary.mask)
                      ? assemble(pool->heap, &summary, tiles, &tracer.edges)
                      : NULL;
    sl_tracer_free(&tracer);
    sl_free(pool->heap, mask, mask_bytes(&summary));
    if (made) {
        link_shape(pool, made);
        pool->count++;
    }
    return made;
}
