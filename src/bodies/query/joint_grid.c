// Updating and searching the grid of joints.
#include "bodies/query/joint_grid.h"

#include "base/random.h"
#include "bodies/joints/joints.h"
#include "bodies/joints/measure.h"

enum {
    FINEST_CELL_SHIFT = 7, // 128 px: most joints are shorter, and a screen covers few such cells
    KEY_AXIS_BITS = 24     // a key holds one more than its level, then its row, then its column
};

// Clamps a coordinate to one pixel beyond the largest world, and returns its cell along that axis.
static int32_t cell_along(int32_t coordinate, uint32_t level)
{
    return (clamp_i(coordinate, -1, SILT_MAX_WORLD_SIZE) + 1) >> (FINEST_CELL_SHIFT + level);
}

static uint64_t cell_key(uint32_t level, int32_t column, int32_t row)
{
    return ((uint64_t)(level + 1) << KEY_AXIS_BITS | (uint32_t)row) << KEY_AXIS_BITS | (uint32_t)column;
}

static uint32_t key_level(uint64_t key)
{
    return (uint32_t)(key >> 2 * KEY_AXIS_BITS) - 1;
}

static uint32_t *bucket_of(const joint_grid *grid, uint64_t key)
{
    return &grid->buckets.at[hash_join(0, key) & (grid->buckets.count - 1)];
}

static uint64_t joint_key(const bodies *bodies, uint32_t index)
{
    if (index >= bodies->components.joints.count || bodies->components.joints.at[index].ends[0] == NO_SLOT)
        return 0;
    const joint *joint = &bodies->components.joints.at[index];
    const cell a = position_pixel(sl_joint_end(bodies, joint, 0)),
               b = position_pixel(sl_joint_end(bodies, joint, 1));
    const cell min = {min_i(a.x, b.x), min_i(a.y, b.y)};
    const int32_t extent = max_i(max_i(a.x, b.x) - min.x, max_i(a.y, b.y) - min.y);
    uint32_t level = 0;
    while (level + 1 < JOINT_GRID_LEVELS && extent >> (FINEST_CELL_SHIFT + level) > 0)
        level++;
    return cell_key(level, cell_along(min.x, level), cell_along(min.y, level));
}

static void move_joint(joint_grid *grid, uint32_t index, uint64_t key)
{
    joint_grid_entry *entries = grid->entries.at, *entry = &entries[index];
    if (entry->key == key)
        return;
    if (entry->key != 0) {
        uint32_t *link =
            entry->previous != 0 ? &entries[entry->previous - 1].next : bucket_of(grid, entry->key);
        *link = entry->next;
        if (entry->next != 0)
            entries[entry->next - 1].previous = entry->previous;
        grid->level_counts[key_level(entry->key)]--;
    }
    *entry = (joint_grid_entry){.key = key};
    if (key != 0) {
        uint32_t *first = bucket_of(grid, key);
        entry->next = *first;
        if (*first != 0)
            entries[*first - 1].previous = index + 1;
        *first = index + 1;
        grid->level_counts[key_level(key)]++;
    }
}

// Replaces the grid with an empty one that has room for all joints, and lists them all as changed.
static bool grow(joint_grid *grid, bodies *bodies)
{
    components *components = &bodies->components;
    const uint32_t size = 2U << highest_bit(components->joints.count | JOINTS_PER_PAGE);
    sl_joint_grid_free(grid, bodies->heap);
    if (!ARRAY_RESERVE_ZEROED(bodies->heap, grid->entries, size) ||
        !ARRAY_RESERVE_ZEROED(bodies->heap, grid->buckets, size))
        return false;
    grid->entries.count = grid->buckets.count = size;
    for (uint32_t page = 0; page < divide_up(components->joints.count, JOINTS_PER_PAGE); page++)
        dirty_list_add(&components->joint_pages, DIRTY_SINCE_DRAWING, page);
    return true;
}

static void update(joint_grid *grid, bodies *bodies)
{
    dirty_list *pages = &bodies->components.joint_pages;
    for (uint32_t slot = dirty_list_first(&bodies->dirty, DIRTY_SINCE_DRAWING); slot != NO_SLOT;
         slot = dirty_list_pop(&bodies->dirty, DIRTY_SINCE_DRAWING))
        for (uint32_t link = slot < bodies->cold.count ? bodies->cold.at[slot].joints : 0; link != 0;
             link = joint_link_after(bodies, slot, link))
            dirty_list_add(pages, DIRTY_SINCE_DRAWING, (link - 1) / JOINTS_PER_PAGE);
    for (uint32_t page = dirty_list_first(pages, DIRTY_SINCE_DRAWING); page != NO_SLOT;
         page = dirty_list_pop(pages, DIRTY_SINCE_DRAWING))
        for (uint32_t i = page * JOINTS_PER_PAGE;
             i < min_u((page + 1) * JOINTS_PER_PAGE, grid->entries.count); i++)
            move_joint(grid, i, joint_key(bodies, i));
}

// A joint reaches at most into the next cell along each axis, so the search begins one cell early.
static box cells_to_search(box pixels, uint32_t level)
{
    return (box){max_i(cell_along(pixels.x0, level) - 1, 0), max_i(cell_along(pixels.y0, level) - 1, 0),
                 cell_along(pixels.x1, level) + 1, cell_along(pixels.y1, level) + 1};
}

static bool search_cell(const joint_grid *grid, heap *heap, uint64_t key, joint_list *found)
{
    for (uint32_t link = *bucket_of(grid, key); link != 0; link = grid->entries.at[link - 1].next)
        if (grid->entries.at[link - 1].key == key && !ARRAY_PUSH(heap, *found, link - 1))
            return false;
    return true;
}

static bool list_all(const joint_grid *grid, heap *heap, joint_list *found)
{
    for (uint32_t i = 0; i < grid->entries.count; i++)
        if (grid->entries.at[i].key != 0 && !ARRAY_PUSH(heap, *found, i))
            return false;
    return true;
}

bool sl_joint_grid_search(joint_grid *grid, bodies *bodies, box pixels, joint_list *found)
{
    const uint32_t count = bodies->components.joints.count;
    if (count == 0)
        return true;
    if (count > grid->entries.count && !grow(grid, bodies))
        return false;
    update(grid, bodies);
    const box finest = cells_to_search(pixels, 0);
    if ((int64_t)(finest.x1 - finest.x0) * (finest.y1 - finest.y0) > count)
        return list_all(grid, bodies->heap, found);
    for (uint32_t level = 0; level < JOINT_GRID_LEVELS; level++) {
        const box cells = cells_to_search(pixels, level);
        for (int32_t row = cells.y0; row < cells.y1 && grid->level_counts[level] > 0; row++)
            for (int32_t column = cells.x0; column < cells.x1; column++)
                if (!search_cell(grid, bodies->heap, cell_key(level, column, row), found))
                    return false;
    }
    sl_sort_numbers(found->at, found->count);
    return true;
}

void sl_joint_grid_free(joint_grid *grid, heap *heap)
{
    ARRAY_FREE(heap, grid->entries);
    ARRAY_FREE(heap, grid->buckets);
    *grid = (joint_grid){0};
}
