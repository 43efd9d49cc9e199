// Building the sparse grid from the sorted particles.
#include "particles/grid.h"

#include "particles/walls.h"

enum {
    SURVEYS_PER_JOB = 4 * BLOCKS_PER_JOB // testing a block for terrain is cheaper than the other phases
};

// The difference between the keys of a block and of the one below it.
#define NEXT_ROW (UINT64_C(1) << 32)

void sl_link_blocks(const uint64_t *keys, uint32_t *neighbors, size_t stride, uint32_t count)
{
#define KEY(index) keys[(index) * (stride / sizeof *keys)]
#define NEIGHBORS(index) (&neighbors[(index) * (stride / sizeof *neighbors)])
    for (uint32_t i = 1, above = 1; i < count; i++) {
        memset(NEIGHBORS(i), 0, 4 * sizeof *neighbors);
        if (i > 1 && KEY(i - 1) + 1 == KEY(i)) {
            NEIGHBORS(i)[LEFT] = i - 1;
            NEIGHBORS(i - 1)[RIGHT] = i;
        }
        while (KEY(above) + NEXT_ROW < KEY(i))
            above++;
        if (KEY(above) + NEXT_ROW == KEY(i)) {
            NEIGHBORS(i)[UP] = above;
            NEIGHBORS(above)[DOWN] = i;
        }
    }
#undef KEY
#undef NEIGHBORS
}

// Lists the keys of the blocks in `order`, sorted. The runs with pressure are dilated by one block: first
// sideways, and then by merging that list with copies of itself one row up and one row down.
static bool choose_keys(fluid *fluid)
{
    if (!ARRAY_RESERVE(fluid->heap, fluid->scratch, 3 * fluid->runs.count))
        return false;
    sort_entry *wide = fluid->scratch.at;
    uint32_t count = 0;
    for (uint32_t i = 0; i < fluid->runs.count; i++) {
        const uint64_t middle = fluid->runs.at[i].key;
        const cell at = key_block(middle);
        if (at.x < 0 || at.y < 0 || !fluid->runs.at[i].has_pressure)
            continue;
        for (uint64_t key = middle - 1; key <= middle + 1; key++)
            if (count == 0 || key > wide[count - 1].key)
                wide[count++].key = key;
    }

    if (!ARRAY_RESERVE(fluid->heap, fluid->order, 3 * count))
        return false;
    fluid->order.count = 0;
    for (uint32_t next[3] = {0}; next[2] < count;) {
        uint64_t keys[3], min = UINT64_MAX;
        for (uint64_t row = 0; row < 3; row++) {
            keys[row] = next[row] < count ? wide[next[row]].key + row * NEXT_ROW - NEXT_ROW : UINT64_MAX;
            min = keys[row] < min ? keys[row] : min;
        }
        for (int row = 0; row < 3; row++)
            next[row] += keys[row] == min;
        fluid->order.at[fluid->order.count++].key = min;
    }
    return true;
}

// Sets the value in `order` to 1 for each block that terrain may cut, and to 0 for the others.
static void survey_terrain(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = block_span(job, SURVEYS_PER_JOB, fluid->order.count);
    for (uint32_t i = own.first; i < own.end; i++)
        fluid->order.at[i].value = sl_block_has_walls(fluid, fluid->order.at[i].key);
}

// A block keeps its walls from step to step, since they are slow to measure and seldom change.
static bool assign_walls(fluid *fluid)
{
    heap *heap = fluid->heap;
    uint32_t needed = 0;
    for (uint32_t i = 0; i < fluid->order.count; i++)
        needed += fluid->order.at[i].value;
    const uint32_t max = max_u(fluid->walls.count, fluid->wall_keys.count + needed);
    if (!ARRAY_RESERVE(heap, fluid->old_wall_keys, needed) || !ARRAY_RESERVE(heap, fluid->free_walls, max) ||
        !ARRAY_RESERVE(heap, fluid->walls, max))
        return false;
    const __typeof__(fluid->wall_keys) old = fluid->wall_keys;
    fluid->wall_keys = fluid->old_wall_keys;
    fluid->old_wall_keys = old;
    fluid->wall_keys.count = 0;

    uint32_t next = 0;
    for (uint32_t i = 0; i < fluid->order.count; i++) {
        const uint64_t key = fluid->order.at[i].key;
        block *block = &fluid->blocks.at[i + 1];
        block->walls = &fluid->open_walls;
        if (!fluid->order.at[i].value)
            continue;
        for (; next < old.count && old.at[next].key < key; next++)
            fluid->free_walls.at[fluid->free_walls.count++] = old.at[next].value;
        uint32_t place;
        if (next < old.count && old.at[next].key == key) {
            place = old.at[next++].value;
        } else {
            place = fluid->free_walls.count > 0 ? fluid->free_walls.at[--fluid->free_walls.count]
                                                : fluid->walls.count++;
            fluid->walls.at[place].fingerprint = 0;
        }
        fluid->wall_keys.at[fluid->wall_keys.count++] = (sort_entry){key, place};
        block->walls = &fluid->walls.at[place];
    }
    for (; next < old.count; next++)
        fluid->free_walls.at[fluid->free_walls.count++] = old.at[next].value;
    return true;
}

bool sl_build_grid(fluid *fluid)
{
    if (!choose_keys(fluid))
        return false;
    const uint32_t count = fluid->order.count;
    if (!sl_reserve_blocks(fluid, count))
        return false;
    fluid->blocks.count = count + 1;
    sl_jobs_run(fluid->particles->terrain->jobs, "particles.survey", survey_terrain, fluid,
                divide_up(count, SURVEYS_PER_JOB));
    if (!assign_walls(fluid))
        return false;

    block *blocks = fluid->blocks.at;
    for (uint32_t i = 1, next = 0; i <= count; i++) {
        blocks[i].key = fluid->order.at[i - 1].key;
        blocks[i].particles = (span){0, 0};
        blocks[i].finest_block = 0;
        while (next < fluid->runs.count && fluid->runs.at[next].key < blocks[i].key)
            next++;
        if (next < fluid->runs.count && fluid->runs.at[next].key == blocks[i].key) {
            blocks[i].particles = fluid->runs.at[next].particles;
            fluid->runs.at[next].block = i;
        }
    }
    sl_link_blocks(&blocks->key, blocks->neighbors, sizeof *blocks, count + 1);
    return ARRAY_RESIZE(fluid->heap, fluid->next_pressure_cache, count) &&
           ARRAY_RESERVE_ZEROED(fluid->heap, fluid->workspaces,
                                max_u(block_jobs(fluid), divide_up(fluid->runs.count, RUNS_PER_JOB)));
}
