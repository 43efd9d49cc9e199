// Building the sparse grid from the sorted particles.
#include "particles/grid.h"

#include "particles/pressure_cache.h"
#include "particles/walls.h"

enum {
    SURVEYS_PER_JOB = 8 * BLOCKS_PER_JOB // testing a block for terrain is cheaper than the other phases
};

// The difference between the keys of a block and of the one below it.
#define NEXT_ROW (UINT64_C(1) << 32)

// Returns the index of the first entry whose key is no less than `key`.
static uint32_t first_entry_from(const sort_entry *entries, uint32_t count, uint64_t key)
{
    uint32_t first = 0;
    for (; count > 1; count -= count / 2)
        first += only_if(entries[first + count / 2].key < key, count / 2);
    return first + (count > 0 && entries[first].key < key);
}

// Returns the block with a key, or 0. `next` is an entry that is not past it, and is moved up to it.
static uint32_t seek_block(const sort_entry *keys, uint32_t count, uint64_t key, uint32_t *next)
{
    while (*next < count && keys[*next].key < key)
        ++*next;
    return *next < count && keys[*next].key == key ? *next + 1 : 0;
}

block_linker sl_start_linking(const sort_entry *keys, uint32_t count, uint32_t first)
{
    const uint64_t key = keys[first].key;
    return (block_linker){keys, count, key < NEXT_ROW ? 0 : first_entry_from(keys, count, key - NEXT_ROW),
                          first_entry_from(keys, count, key + NEXT_ROW)};
}

void sl_link_block(block_linker *linker, uint32_t entry, uint32_t neighbors[4])
{
    const sort_entry *keys = linker->keys;
    const uint64_t key = keys[entry].key;
    neighbors[LEFT] = entry > 0 && keys[entry - 1].key + 1 == key ? entry : 0;
    neighbors[RIGHT] = entry + 1 < linker->count && keys[entry + 1].key == key + 1 ? entry + 2 : 0;
    neighbors[UP] = key < NEXT_ROW ? 0 : seek_block(keys, linker->count, key - NEXT_ROW, &linker->above);
    neighbors[DOWN] = seek_block(keys, linker->count, key + NEXT_ROW, &linker->below);
}

// Lists the keys that the runs need in one of the three rows of blocks around them, sorted. The list ends
// with UINT64_MAX.
static void list_needed_keys(const fluid *fluid, uint32_t row, sort_entry *keys)
{
    uint32_t count = 0;
    for (const particle_run *run = fluid->runs.at; run < ARRAY_END(fluid->runs); run++) {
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

// Returns the index of the first run whose key is no less than `key`.
static uint32_t first_run_from(const fluid *fluid, uint64_t key)
{
    uint32_t first = 0;
    for (uint32_t end = fluid->runs.count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (fluid->runs.at[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

// Sets a block's value in `order` to 1 if terrain may cut it, and to 0 otherwise.
static void survey_terrain(void *context, uint32_t job)
{
    const fluid *fluid = context;
    const span own = block_span(job, SURVEYS_PER_JOB, fluid->order.count);
    for (uint32_t i = own.first; i < own.end; i++)
        fluid->order.at[i].value = block_has_walls(fluid, fluid->order.at[i].key);
}

// A block keeps its walls from step to step, since they are slow to measure and seldom change. This turns its
// value in `order` into the place of its walls plus 1.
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
        fluid->order.at[i].value = place + 1;
    }
    for (; next < old.count; next++)
        fluid->free_walls.at[fluid->free_walls.count++] = old.at[next].value;
    return true;
}

static void describe_blocks(void *context, uint32_t job)
{
    fluid *fluid = context;
    const span own = block_span(job, SURVEYS_PER_JOB, fluid->order.count);
    block_linker linker = sl_start_linking(fluid->order.at, fluid->order.count, own.first);
    uint32_t next_run = first_run_from(fluid, fluid->order.at[own.first].key), next_cached = 0;
    for (uint32_t i = own.first; i < own.end; i++) {
        const sort_entry entry = fluid->order.at[i];
        while (next_run < fluid->runs.count && fluid->runs.at[next_run].key < entry.key)
            next_run++;
        particle_run none = {0}, *run = &none;
        if (next_run < fluid->runs.count && fluid->runs.at[next_run].key == entry.key)
            run = &fluid->runs.at[next_run];
        run->block = i + 1;
        block *block = &fluid->blocks.at[i + 1];
        block->key = entry.key;
        block->walls = entry.value ? &fluid->walls.at[entry.value - 1] : &fluid->open_walls;
        block->last = sl_next_cached_pressure(fluid->particles, entry.key, &next_cached);
        block->particles = run->particles;
        block->material = run->material;
        block->finest_block = 0;
        sl_link_block(&linker, i, block->neighbors);
    }
}

bool sl_build_grid(fluid *fluid)
{
    if (!choose_keys(fluid))
        return false;
    const uint32_t count = fluid->order.count;
    if (!sl_reserve_blocks(fluid, count))
        return false;
    fluid->blocks.count = count + 1;
    jobs *jobs = fluid->particles->terrain->jobs;
    sl_jobs_run(jobs, "particles.survey", survey_terrain, fluid, divide_up(count, SURVEYS_PER_JOB));
    if (!assign_walls(fluid))
        return false;
    sl_jobs_run(jobs, "particles.survey", describe_blocks, fluid, divide_up(count, SURVEYS_PER_JOB));
    return ARRAY_RESIZE(fluid->heap, fluid->next_pressure_cache, count) &&
           ARRAY_RESERVE_ZEROED(fluid->heap, fluid->workspaces,
                                max_u(block_jobs(fluid), fluid->run_jobs.count));
}
