// Building the multigrid levels. A block of each level covers 2x2 blocks of the next finer one.
#include "particles/levels.h"

#include "particles/grid.h"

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

static bool reserve_level(heap *heap, multigrid_level *level)
{
    const uint32_t count = level->keys.count;
    if (count + 1 > level->blocks.capacity) {
        ARRAY_FREE(heap, level->blocks);
        if (!ARRAY_RESERVE(heap, level->blocks, count + count / 10 + 1) || !level->blocks.at)
            return false;
        level->blocks.at[0] = (level_block){0};
    }
    level->blocks.count = count + 1;
    return true;
}

bool sl_build_finest_level(fluid *fluid)
{
    multigrid_level *level = &fluid->levels[0];
    if (!ARRAY_RESERVE(fluid->heap, level->keys, fluid->order.count))
        return false;
    level->keys.count = 0;
    for (uint32_t i = 0; i < fluid->order.count; i++)
        if (fluid->order.at[i].value)
            level->keys.at[level->keys.count++] = (sort_entry){fluid->order.at[i].key, i + 1};
    fluid->level_count = 1;
    return reserve_level(fluid->heap, level);
}

// Returns the end of the row of blocks that has the entry `first`.
static uint32_t end_of_row(const multigrid_level *level, uint32_t first)
{
    uint32_t end = first;
    while (end < level->keys.count && level->keys.at[end].key >> 32 == level->keys.at[first].key >> 32)
        end++;
    return end;
}

// Lists the parents of two rows of blocks, by merging them.
static void add_parents(const sort_entry *finer, span upper, span lower, multigrid_level *level)
{
    while (upper.first < upper.end || lower.first < lower.end) {
        const uint64_t above = upper.first < upper.end ? parent_key(finer[upper.first].key) : UINT64_MAX,
                       below = lower.first < lower.end ? parent_key(finer[lower.first].key) : UINT64_MAX;
        const uint32_t child = above <= below ? upper.first++ : lower.first++;
        const uint64_t key = above <= below ? above : below;
        if (level->keys.count == 0 || level->keys.at[level->keys.count - 1].key != key) {
            level->children.at[level->keys.count] = (child_blocks){0};
            level->keys.at[level->keys.count++].key = key;
        }
        level->children.at[level->keys.count - 1].at[corner_in_parent(finer[child].key)] = child + 1;
    }
}

bool sl_add_coarser_level(fluid *fluid)
{
    const multigrid_level *finer = &fluid->levels[fluid->level_count - 1];
    multigrid_level *level = &fluid->levels[fluid->level_count++];
    const sort_entry *keys = finer->keys.at;
    const uint32_t count = finer->keys.count;
    if (!ARRAY_RESERVE(fluid->heap, level->keys, count) ||
        !ARRAY_RESERVE(fluid->heap, level->children, count))
        return false;
    level->keys.count = 0;
    for (uint32_t first = 0, end; first < count; first = end) {
        const uint32_t middle = end_of_row(finer, first);
        const bool has_lower_row =
            middle < count && parent_key(keys[middle].key) >> 32 == parent_key(keys[first].key) >> 32;
        end = has_lower_row ? end_of_row(finer, middle) : middle;
        add_parents(keys, (span){first, middle}, (span){middle, end}, level);
    }
    return reserve_level(fluid->heap, level);
}

void sl_link_level_blocks(const fluid *fluid, span own)
{
    const multigrid_level *level = &fluid->levels[fluid->current_level];
    block_linker linker = sl_start_linking(level->keys.at, level->keys.count, own.first - 1);
    for (uint32_t i = own.first; i < own.end; i++) {
        level_block *block = &level->blocks.at[i];
        sl_link_block(&linker, i - 1, block->neighbors);
        if (fluid->current_level > 0) {
            memcpy(block->children, &level->children.at[i - 1], sizeof block->children);
        } else {
            block->children[0] = level->keys.at[i - 1].value;
            fluid->blocks.at[block->children[0]].finest_block = i;
        }
    }
}
