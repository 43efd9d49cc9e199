// A path is cut into legs of a cell's length. Each leg is entered in the cells that its box touches.
#include "bodies/impacts/path_grid.h"

#include "bodies/impacts/paths.h"

enum {
    MIN_CELL_SHIFT = 4, // smaller cells would only add entries, since few bodies fit in 16 px
    MIN_BUCKETS = 256,
    BUCKETS_PER_ENTRY = 2
};

static box cells_of(const path_grid *grid, box pixels)
{
    const int32_t shift = grid->cell_shift;
    return (box){pixels.x0 >> shift, pixels.y0 >> shift, ((pixels.x1 - 1) >> shift) + 1,
                 ((pixels.y1 - 1) >> shift) + 1};
}

// The multiplier is odd and has no pattern. Cells of one column stay together in memory.
static uint32_t *bucket_of(const path_grid *grid, cell at)
{
    return &grid->buckets.at[((uint32_t)at.x * 0x9E3779B1U + (uint32_t)at.y) & (grid->buckets.count - 1)];
}

static void link_entry(path_grid *grid, uint32_t index)
{
    uint32_t *bucket = bucket_of(grid, grid->entries.at[index].cell);
    grid->entries.at[index].next = *bucket;
    *bucket = index + 1;
}

static bool grow_buckets(path_grid *grid, heap *heap)
{
    const uint32_t count = max_u(4 * grid->buckets.count, MIN_BUCKETS);
    if (!ARRAY_RESIZE(heap, grid->buckets, count))
        return false;
    memset(grid->buckets.at, 0, count * sizeof *grid->buckets.at);
    for (uint32_t i = 0; i < grid->entries.count; i++)
        link_entry(grid, i);
    return true;
}

void sl_path_grid_reset(path_grid *grid, float size)
{
    grid->entries.count = grid->buckets.count = 0;
    grid->bounds = (box){0};
    grid->cell_shift = max_i(highest_bit((uint64_t)size + 1) + 1, MIN_CELL_SHIFT);
}

bool sl_path_grid_add(path_grid *grid, heap *heap, const body *body, float radius, path path)
{
    const int32_t legs = path_leg_count(path, max_f((float)(1 << grid->cell_shift), radius));
    for (int32_t leg = 0; leg < legs; leg++) {
        const box pixels = path_leg_box(path, radius, leg, legs), cells = cells_of(grid, pixels);
        grid->bounds = grid->entries.count > 0 ? box_union(grid->bounds, pixels) : pixels;
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            for (int32_t y = cells.y0; y < cells.y1; y++) {
                if ((grid->entries.count * BUCKETS_PER_ENTRY >= grid->buckets.count &&
                     !grow_buckets(grid, heap)) ||
                    !ARRAY_PUSH(heap, grid->entries, (path_entry){pixels, {x, y}, body, 0}))
                    return false;
                link_entry(grid, grid->entries.count - 1);
            }
        }
    }
    return true;
}

bool sl_path_grid_visit(const path_grid *grid, box pixels, body_visitor *visit, void *context)
{
    const box cells = cells_of(grid, pixels);
    for (int32_t x = cells.x0; x < cells.x1; x++) {
        for (int32_t y = cells.y0; y < cells.y1; y++) {
            for (uint32_t link = *bucket_of(grid, (cell){x, y}); link != 0;) {
                const path_entry *entry = &grid->entries.at[link - 1];
                link = entry->next;
                // Two boxes may share several cells. Only the first of those counts.
                const box shared = box_intersect(pixels, entry->pixels);
                if (!box_is_empty(shared) && shared.x0 >> grid->cell_shift == x &&
                    shared.y0 >> grid->cell_shift == y && entry->cell.x == x && entry->cell.y == y &&
                    !visit(context, entry->body))
                    return false;
            }
        }
    }
    return true;
}
