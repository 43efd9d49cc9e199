// A path is cut into legs of a cell's length. Each leg is entered in the cells that its box touches.
#include "bodies/impacts/path_grid.h"

#include "bodies/impacts/paths.h"

enum {
    MIN_CELL_SHIFT = 4,  // smaller cells would only add entries, since few bodies fit in 16 px
    MAX_CELL_SHIFT = 14, // so that places in a cell fit 16 bits
    MIN_BUCKETS = 256,
    BUCKETS_PER_GROUP = 2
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

// Returns the part of some pixels that matters to a cell which they touch, as a group holds it.
static box box_in_cell(const path_grid *grid, box pixels, cell at)
{
    const int32_t size = 1 << grid->cell_shift, left = at.x * size, top = at.y * size;
    return (box){max_i(pixels.x0 - left, -1), max_i(pixels.y0 - top, -1), min_i(pixels.x1 - left, size),
                 min_i(pixels.y1 - top, size)};
}

static void link_group(path_grid *grid, uint32_t index)
{
    uint32_t *bucket = bucket_of(grid, grid->groups.at[index].cell);
    grid->groups.at[index].next = *bucket;
    *bucket = index + 1;
}

static bool grow_buckets(path_grid *grid, heap *heap)
{
    const uint32_t count = max_u(4 * grid->buckets.count, MIN_BUCKETS);
    if (!ARRAY_RESIZE(heap, grid->buckets, count))
        return false;
    memset(grid->buckets.at, 0, count * sizeof *grid->buckets.at);
    for (uint32_t i = 0; i < grid->groups.count; i++)
        link_group(grid, i);
    return true;
}

void sl_path_grid_reset(path_grid *grid, float size)
{
    grid->groups.count = grid->buckets.count = 0;
    grid->bounds = (box){0};
    grid->cell_shift = clamp_i(highest_bit((uint64_t)size + 1) + 1, MIN_CELL_SHIFT, MAX_CELL_SHIFT);
}

// Returns a group of a cell that has a free lane, or null if memory runs out.
static path_group *group_with_room(path_grid *grid, heap *heap, cell at)
{
    if (grid->groups.count * BUCKETS_PER_GROUP >= grid->buckets.count && !grow_buckets(grid, heap))
        return NULL;
    for (uint32_t link = *bucket_of(grid, at); link != 0; link = grid->groups.at[link - 1].next) {
        path_group *group = &grid->groups.at[link - 1];
        if (group->cell.x != at.x || group->cell.y != at.y)
            continue;
        if (group->count < LANES)
            return group;
        break; // The cell's older groups are full too.
    }
    if (!ARRAY_PUSH(heap, grid->groups, (path_group){.cell = at}))
        return NULL;
    link_group(grid, grid->groups.count - 1);
    return &grid->groups.at[grid->groups.count - 1];
}

bool sl_path_grid_add(path_grid *grid, heap *heap, const body *body, float radius, path path)
{
    const int32_t legs = path_leg_count(path, max_f((float)(1 << grid->cell_shift), radius));
    for (int32_t leg = 0; leg < legs; leg++) {
        const box pixels = path_leg_box(path, radius, leg, legs), cells = cells_of(grid, pixels);
        grid->bounds = grid->groups.count > 0 ? box_union(grid->bounds, pixels) : pixels;
        for (cell at = {cells.x0, cells.y0}; at.x < cells.x1; at.x++) {
            for (at.y = cells.y0; at.y < cells.y1; at.y++) {
                path_group *group = group_with_room(grid, heap, at);
                if (!group)
                    return false;
                const box own = box_in_cell(grid, pixels, at);
                const uint32_t lane = group->count++;
                group->x0[lane] = (int16_t)own.x0;
                group->y0[lane] = (int16_t)own.y0;
                group->x1[lane] = (int16_t)own.x1;
                group->y1[lane] = (int16_t)own.y1;
                group->bodies[lane] = body;
            }
        }
    }
    return true;
}

// Returns the lanes whose boxes touch one of the same cell. Two boxes may share several cells. Only the first
// of those counts, in which they do not both begin before the cell. A lane that has no box touches nothing.
static uint32_t touching_lanes(const path_group *group, box own)
{
    // A lane is negative if it fails any of these tests.
    const i16x8 across = (group->x1 - (int16_t)(max_i(own.x0, 0) + 1)) | ((int16_t)(own.x1 - 1) - group->x0) |
                         (group->x0 & (int16_t)own.x0),
                down = (group->y1 - (int16_t)(max_i(own.y0, 0) + 1)) | ((int16_t)(own.y1 - 1) - group->y0) |
                       (group->y0 & (int16_t)own.y0);
    return lane_bits(__builtin_convertvector(~(across | down), i32x8));
}

bool sl_path_grid_visit(const path_grid *grid, box pixels, body_visitor *visit, void *context)
{
    const box cells = cells_of(grid, pixels);
    for (cell at = {cells.x0, cells.y0}; at.x < cells.x1; at.x++) {
        for (at.y = cells.y0; at.y < cells.y1; at.y++) {
            const box own = box_in_cell(grid, pixels, at);
            for (uint32_t link = *bucket_of(grid, at); link != 0;) {
                const path_group *group = &grid->groups.at[link - 1];
                link = group->next;
                if (group->cell.x != at.x || group->cell.y != at.y)
                    continue;
                EACH_BIT (lane, touching_lanes(group, own))
                    if (!visit(context, group->bodies[lane]))
                        return false;
            }
        }
    }
    return true;
}
