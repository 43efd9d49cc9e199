// Writing the tiles of a draft, sealing them, and weighing the result.
#include "bodies/shapes/draft.h"

#include "base/digest.h"
#include "base/error.h"

#include <string.h>

// No world's materials reach this revision.
#define NEVER_WEIGHED UINT32_MAX

// A tile that is being written. Only the pixels that `rows` has bits for are defined.
typedef struct open_tile {
    uint64_t rows[TILE];
    uint32_t colors[TILE][TILE];
    uint8_t materials[TILE][TILE];
} open_tile;

static int32_t tile_index(cell pixel)
{
    return pixel.y / TILE * SHAPE_TILES + pixel.x / TILE;
}

void sl_draft_copy(shape_draft *draft, const shape *from)
{
    for (int32_t i = 0; i < SHAPE_TILES * SHAPE_TILES; i++) {
        draft->tiles[i] = shape_tile_at(from, (cell){i % SHAPE_TILES, i / SHAPE_TILES});
        if (draft->tiles[i])
            draft->tiles[i]->refs++;
    }
}

static open_tile *open_for_writing(shape_draft *draft, int32_t index)
{
    if (draft->open[index])
        return draft->open[index];
    open_tile *open = draft->open[index] = sl_alloc(draft->pool->heap, sizeof *open);
    if (!open)
        return NULL;
    memset(open->rows, 0, sizeof open->rows);
    shape_tile *tile = draft->tiles[index];
    if (!tile)
        return open;
    const size_t width = (size_t)(tile->bounds.x1 - tile->bounds.x0);
    for (size_t row = 0; row < (size_t)(tile->bounds.y1 - tile->bounds.y0); row++) {
        const size_t x = (size_t)tile->bounds.x0 % TILE, y = (size_t)tile->bounds.y0 % TILE + row;
        open->rows[y] = tile->rows[row];
        memcpy(&open->colors[y][x], tile->colors + row * width, width * sizeof *tile->colors);
        memcpy(&open->materials[y][x], tile->materials + row * width, width);
    }
    sl_shape_tile_release(draft->pool->heap, tile);
    draft->tiles[index] = NULL;
    return open;
}

bool sl_draft_copy_masked(shape_draft *draft, const shape *from, cell at, const uint64_t rows[TILE])
{
    shape_tile *tile = shape_tile_at(from, at);
    uint64_t taken = 0, left = 0;
    for (int32_t y = 0; y < TILE; y++) {
        const uint64_t own = shape_word(from, at.x, at.y * TILE + y);
        taken |= own & rows[y];
        left |= own & ~rows[y];
    }
    if (!tile || !taken)
        return true;
    const int32_t index = at.y * SHAPE_TILES + at.x;
    draft->tiles[index] = tile;
    tile->refs++;
    if (!left)
        return true;
    open_tile *open = open_for_writing(draft, index);
    for (int32_t y = 0; open && y < TILE; y++)
        open->rows[y] &= rows[y];
    return open;
}

bool sl_draft_set(shape_draft *draft, cell at, pixel value)
{
    const int32_t index = tile_index(at), x = at.x % TILE, y = at.y % TILE;
    if (value.material == SILT_AIR && !draft->open[index] && !draft->tiles[index])
        return true;
    open_tile *open = open_for_writing(draft, index);
    if (!open)
        return false;
    open->rows[y] = value.material == SILT_AIR ? open->rows[y] & ~bit(x) : open->rows[y] | bit(x);
    open->colors[y][x] = value.packed_color;
    open->materials[y][x] = (uint8_t)value.material;
    return true;
}

// Sealing

// With null `materials`, every pixel weighs 1.
static moments weigh_tile(const shape_tile *tile, const materials *materials)
{
    const box bounds = tile->bounds;
    const uint8_t *material = tile->materials;
    moments sums = {0};
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        for (int32_t x = bounds.x0; x < bounds.x1; x++, material++) {
            if (*material == SILT_AIR)
                continue;
            const double weight = materials ? (double)materials->defs[*material].density : 1;
            const double across = x + 0.5, down = y + 0.5;
            sums.mass += weight;
            sums.x += weight * across;
            sums.y += weight * down;
            sums.squares += weight * (across * across + down * down);
        }
    }
    return sums;
}

// Returns the least box that holds an open tile's pixels, within the tile.
static box bounds_of(const open_tile *open)
{
    box bounds = {0, TILE, 0, 0};
    uint64_t columns = 0;
    for (int32_t y = 0; y < TILE; y++) {
        if (open->rows[y])
            bounds = (box){0, min_i(bounds.y0, y), 0, y + 1};
        columns |= open->rows[y];
    }
    return columns ? (box){lowest_bit(columns), bounds.y0, highest_bit(columns) + 1, bounds.y1} : (box){0};
}

static void fill_tile(shape_tile *tile, const open_tile *open, box local)
{
    size_t count = 0;
    for (int32_t y = local.y0; y < local.y1; y++) {
        tile->rows[y - local.y0] = open->rows[y];
        for (int32_t x = local.x0; x < local.x1; x++, count++) {
            const bool present = open->rows[y] >> x & 1;
            tile->colors[count] = present ? open->colors[y][x] : 0;
            tile->materials[count] = present ? open->materials[y][x] : SILT_AIR;
            if (present)
                material_set_add(&tile->material_set, open->materials[y][x]);
        }
    }
    // The materials follow the colours in memory.
    tile->hash = sl_digest(sl_digest(0, &tile->bounds, sizeof tile->bounds), tile->colors,
                           count * (sizeof *tile->colors + 1));
    tile->uniform = weigh_tile(tile, NULL);
    tile->revision = NEVER_WEIGHED;
}

static bool seal_tile(shape_draft *draft, int32_t index)
{
    heap *heap = draft->pool->heap;
    const box local = bounds_of(draft->open[index]);
    const int32_t x = index % SHAPE_TILES * TILE, y = index / SHAPE_TILES * TILE;
    if (!box_is_empty(local)) {
        draft->tiles[index] =
            sl_shape_tile_allocate(heap, (box){x + local.x0, y + local.y0, x + local.x1, y + local.y1});
        if (!draft->tiles[index])
            return false;
        fill_tile(draft->tiles[index], draft->open[index], local);
    }
    sl_free(heap, draft->open[index], sizeof(open_tile));
    draft->open[index] = NULL;
    return true;
}

static bool seal(shape_draft *draft, bool *has_pixels)
{
    *has_pixels = false;
    for (int32_t i = 0; i < SHAPE_TILES * SHAPE_TILES; i++) {
        if (draft->open[i] && !seal_tile(draft, i))
            return false;
        *has_pixels |= draft->tiles[i] != NULL;
    }
    return true;
}

static shape_mass weigh(const shape_draft *draft, const materials *materials, bool uniform)
{
    moments total = {0};
    double area = 0;
    for (int32_t i = 0; i < SHAPE_TILES * SHAPE_TILES; i++) {
        shape_tile *tile = draft->tiles[i];
        if (!tile)
            continue;
        if (!uniform && tile->revision != materials->revision) {
            tile->by_material = weigh_tile(tile, materials);
            tile->revision = materials->revision;
        }
        const moments own = uniform ? tile->uniform : tile->by_material;
        total =
            (moments){total.mass + own.mass, total.x + own.x, total.y + own.y, total.squares + own.squares};
        area += tile->uniform.mass;
    }
    const double x = total.x / total.mass, y = total.y / total.mass;
    const double spread = total.squares / total.mass - x * x - y * y;
    // A pixel's own moment of inertia is a sixth of its mass, and a disc's is half of its mass times the
    // square of its radius.
    const double gyration = (spread > 0 ? spread : 0) + 1.0 / 6;
    return (shape_mass){{(float)x, (float)y}, (float)sqrt(2 * gyration), (float)(total.mass / area), uniform};
}

bool sl_draft_finish(shape_draft *draft, const materials *materials, bool uniform, shape **made)
{
    bool has_pixels;
    *made = NULL;
    if (!seal(draft, &has_pixels))
        return false;
    return !has_pixels || sl_draft_finish_with_mass(draft, weigh(draft, materials, uniform), made);
}

bool sl_draft_finish_with_mass(shape_draft *draft, shape_mass mass, shape **made)
{
    bool has_pixels;
    *made = NULL;
    if (!seal(draft, &has_pixels))
        return false;
    if (has_pixels)
        *made = sl_shape_make(draft->pool, draft->tiles, mass);
    return !has_pixels || *made;
}

void sl_draft_free(shape_draft *draft)
{
    for (int32_t i = 0; i < SHAPE_TILES * SHAPE_TILES; i++) {
        sl_shape_tile_release(draft->pool->heap, draft->tiles[i]);
        if (draft->open[i])
            sl_free(draft->pool->heap, draft->open[i], sizeof(open_tile));
        draft->tiles[i] = NULL;
        draft->open[i] = NULL;
    }
}

static silt_status translate_pixels(shape_draft *draft, const shape *from, const uint8_t *material_ids)
{
    for (int32_t y = from->bounds.y0; y < from->bounds.y1; y++) {
        for (int32_t column = from->tile_bounds.x0; column < from->tile_bounds.x1; column++) {
            EACH_BIT (x, shape_word(from, column, y)) {
                const cell at = {column * TILE + x, y};
                pixel value = shape_pixel(from, at);
                value.material = material_ids ? material_ids[value.material] : value.material;
                if (value.material == SILT_AIR)
                    return FAIL(SILT_ERROR_ARGUMENT,
                                "a shape has a material, and the world has none of that name and kind");
                if (!sl_draft_set(draft, at, value))
                    return FAIL_MEMORY();
            }
        }
    }
    return SILT_OK;
}

silt_status sl_shape_import(shape_pool *pool, const shape *from, const uint8_t *material_ids, shape **made)
{
    shape_draft draft = {.pool = pool};
    silt_status status = translate_pixels(&draft, from, material_ids);
    if (status == SILT_OK && !sl_draft_finish_with_mass(&draft, from->mass, made))
        status = FAIL_MEMORY();
    sl_draft_free(&draft);
    return status;
}
