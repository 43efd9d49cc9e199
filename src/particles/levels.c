// Building the multigrid levels. A block of each level covers 2x2 blocks of the next finer one.
#include "particles/levels.h"

#include "particles/grid.h"

enum {
    LEVELS_IN_A_BLOCK = BLOCK_SHIFT // the further levels that reduce a single block to a single cell
};

// Halves both coordinates in a key. The mask drops the bit that y shifts into x.
static uint64_t parent_key(uint64_t key)
{
    return key >> 1 & ~(UINT64_C(1) << 31);
}

static uint64_t corner_in_parent(uint64_t key)
{
    const uint64_t column = key & 1, row = key >> 32 & 1;
    return 2 * row + column;
}

static bool start_level(fluid *fluid, multigrid_level *level, uint32_t count)
{
    if (count + 1 > level->blocks.capacity) {
        ARRAY_FREE(fluid->heap, level->blocks);
        if (!ARRAY_RESERVE(fluid->heap, level->blocks, count + count / 10 + 1) || !level->blocks.at)
            return false;
        level->blocks.at[0] = (level_block){0};
    }
    level->blocks.count = 1;
    return true;
}

static void link_level(multigrid_level *level)
{
    sl_link_blocks(&level->blocks.at->key, level->blocks.at->neighbors, sizeof(level_block),
                   level->blocks.count);
}

static bool build_finest(fluid *fluid)
{
    uint32_t count = 0;
    for (uint32_t i = 1; i < fluid->blocks.count; i++)
        count += fluid->blocks.at[i].liquid;
    multigrid_level *level = &fluid->levels[0];
    if (!start_level(fluid, level, count))
        return false;
    for (uint32_t i = 1; i < fluid->blocks.count; i++) {
        block *block = &fluid->blocks.at[i];
        if (!block->liquid)
            continue;
        block->finest_block = level->blocks.count++;
        level->blocks.at[block->finest_block].key = block->key;
        level->blocks.at[block->finest_block].children[0] = i;
    }
    link_level(level);
    return true;
}

static bool build_coarser(fluid *fluid, const multigrid_level *finer, multigrid_level *level)
{
    // `order` and `scratch` are both large enough for every block of the grid.
    sort_entry *order = fluid->order.at;
    const uint32_t count = finer->blocks.count - 1;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (sort_entry){parent_key(finer->blocks.at[i + 1].key), i + 1};
    sl_sort(order, count, fluid->scratch.at);
    uint32_t parents = 0;
    for (uint32_t i = 0; i < count; i++)
        parents += i == 0 || order[i].key != order[i - 1].key;
    if (!start_level(fluid, level, parents))
        return false;

    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key) {
            level_block *parent = &level->blocks.at[level->blocks.count++];
            parent->key = order[i].key;
            memset(parent->children, 0, sizeof parent->children);
        }
        const uint64_t key = finer->blocks.at[order[i].value].key;
        level->blocks.at[level->blocks.count - 1].children[corner_in_parent(key)] = order[i].value;
    }
    link_level(level);
    return true;
}

bool sl_build_levels(fluid *fluid)
{
    if (!build_finest(fluid) || !ARRAY_RESERVE(fluid->heap, fluid->scratch, fluid->blocks.count))
        return false;
    uint32_t single_block_levels = 0;
    for (fluid->level_count = 1; fluid->level_count < MAX_LEVELS && single_block_levels < LEVELS_IN_A_BLOCK;
         fluid->level_count++) {
        const multigrid_level *finer = &fluid->levels[fluid->level_count - 1];
        single_block_levels += finer->blocks.count <= 2;
        if (!build_coarser(fluid, finer, &fluid->levels[fluid->level_count]))
            return false;
    }
    return true;
}
