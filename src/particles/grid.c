// Building the sparse grid from the sorted particles.
#include "particles/grid.h"

#include "particles/pressure_cache.h"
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

// Lists the keys that the runs need in one of the three rows of blocks around them, sorted. The list ends
// with UINT64_MAX.
static void list_needed_keys(const fluid *fluid, uint32_t row, sort_entry *keys)
{
    uint32_t count = 0;
    for (const run *run = fluid->runs.at; run < ARRAY_END(fluid->runs); run++) {
        EACH_BIT (column, run->needed_blocks >> 3 * row & 7) {
            const uint64_t key = run->key + row * NEXT_ROW - NEXT_ROW + (uint64_t)column - 1;
            // Only the last two can be this large, and a run's keys may fall between those of the one before.
            uint32_t place = count;
            while (place > 0 && keys[place - 1].key >= key)
                place--;
            if (place < count && keys[place].key == key)
                continue;
            for (uint32_t i = count++; i > place; i--)
                keys[i] = keys[i - 1];
            keys[place].key = key;
        }
    }
    keys[count].key = UINT64_MAX;
}

// Lists the keys of the blocks in `order`, by merging the three lists.
static bool choose_keys(fluid *fluid)
{
    size_t longest = 1;
    for (uint32_t i = 0; i < fluid->runs.count; i++)
        longest += fluid->runs.at[i].needed_blocks ? 3 : 0;
    if (!ARRAY_RESERVE(fluid->heap, fluid->scratch, 3 * longest) ||
        !ARRAY_RESERVE(fluid->heap, fluid->order, 3 * longest))
        return false;
    const sort_entry *next[3];
    for (uint32_t row = 0; row < 3; row++) {
        next[row] = &fluid->scratch.at[row * longest];
        list_needed_keys(fluid, row, &fluid->scratch.at[row * longest]);
    }
    for (fluid->order.count = 0;;) {
        uint64_t min = UINT64_MAX;
        for (int row = 0; row < 3; row++)
            min = next[row]->key < min ? next[row]->key : min;
        if (min == UINT64_MAX)
            return true;
        for (int row = 0; row < 3; row++)
            next[row] += next[row]->key == min;
        fluid->order.at[fluid->order.count++].key = min;
    }
}

// Finds what the last step left in each block. Also sets the block's value in `order` to 1 if terrain may cut
// it, and to 0 otherwise.
static void survey_blocks(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = block_span(job, SURVEYS_PER_JOB, fluid->order.count);
    for (uint32_t i = own.first, next = 0; i < own.end; i++) {
        const uint64_t key = fluid->order.at[i].key;
        fluid->order.at[i].value = block_has_walls(fluid, key);
        fluid->blocks.at[i + 1].last = sl_next_cached_pressure(fluid->particles, key, &next);
    }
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
    sl_jobs_run(fluid->particles->terrain->jobs, "particles.survey", survey_blocks, fluid,
                divide_up(count, SURVEYS_PER_JOB));
    if (!assign_walls(fluid))
        return false;

    block *blocks = fluid->blocks.at;
    for (uint32_t i = 1, next = 0; i <= count; i++) {
        blocks[i].key = fluid->order.at[i - 1].key;
        blocks[i].particles = (span){0, 0};
        blocks[i].material = SILT_AIR;
        blocks[i].finest_block = 0;
        while (next < fluid->runs.count && fluid->runs.at[next].key < blocks[i].key)
            next++;
        if (next < fluid->runs.count && fluid->runs.at[next].key == blocks[i].key) {
            blocks[i].particles = fluid->runs.at[next].particles;
            blocks[i].material = fluid->runs.at[next].material;
            fluid->runs.at[next].block = i;
        }
    }
    sl_link_blocks(&blocks->key, blocks->neighbors, sizeof *blocks, count + 1);
    return ARRAY_RESIZE(fluid->heap, fluid->next_pressure_cache, count) &&
           ARRAY_RESERVE_ZEROED(fluid->heap, fluid->workspaces,
                                max_u(block_jobs(fluid), fluid->run_jobs.count));
}
