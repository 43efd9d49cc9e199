// Building and searching the index of the particles' places.
#include "particles/area_index.h"

// Returns the base 2 logarithm of the number of particles under a node.
static uint32_t level_shift(uint32_t level)
{
    return AREA_LEAF_SHIFT + level * AREA_BRANCH_SHIFT;
}

static bool is_node_boundary(uint32_t particle, uint32_t level)
{
    return particle % (1U << level_shift(level)) == 0;
}

bool sl_area_index_reserve(area_index *index, heap *heap, size_t count)
{
    for (uint32_t level = 0; level < AREA_LEVELS && count >> level_shift(level) > 0; level++)
        if (!ARRAY_RESERVE(heap, index->levels[level], count >> level_shift(level)))
            return false;
    return true;
}

void sl_area_index_free(area_index *index, heap *heap)
{
    for (uint32_t level = 0; level < AREA_LEVELS; level++)
        ARRAY_FREE(heap, index->levels[level]);
    area_index_clear(index);
}

static box bound_particles(const particle_motion *motions)
{
    box bounds = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < 1U << AREA_LEAF_SHIFT; i++)
        bounds = (box){min_i(bounds.x0, motions[i].x), min_i(bounds.y0, motions[i].y),
                       max_i(bounds.x1, motions[i].x), max_i(bounds.y1, motions[i].y)};
    return (box){bounds.x0 >> PARTICLE_SHIFT, bounds.y0 >> PARTICLE_SHIFT, (bounds.x1 >> PARTICLE_SHIFT) + 1,
                 (bounds.y1 >> PARTICLE_SHIFT) + 1};
}

static box bound_nodes(const box *nodes)
{
    box bounds = nodes[0];
    for (uint32_t i = 1; i < 1U << AREA_BRANCH_SHIFT; i++)
        bounds = box_union(bounds, nodes[i]);
    return bounds;
}

// Adds the leaf that begins at the particle `first`, and the nodes that it completes. Returns false if there
// is no room.
static bool add_leaf(area_index *index, const particle_motion *motions, uint32_t first)
{
    const uint32_t end = first + (1U << AREA_LEAF_SHIFT);
    for (uint32_t level = 0; level < AREA_LEVELS && is_node_boundary(end, level); level++) {
        const size_t node = first >> level_shift(level);
        if (node >= index->levels[level].capacity)
            return false;
        index->levels[level].at[node] =
            level == 0 ? bound_particles(motions + first)
                       : bound_nodes(&index->levels[level - 1].at[node << AREA_BRANCH_SHIFT]);
    }
    return true;
}

uint32_t sl_area_index_extend(area_index *index, const particle_motion *motions, uint32_t count)
{
    const uint32_t leaf = 1U << AREA_LEAF_SHIFT;
    uint32_t indexed = atomic_load(&index->indexed);
    if (indexed + leaf > count || atomic_exchange(&index->extending, true))
        return indexed;
    indexed = atomic_load(&index->indexed);
    while (indexed + leaf <= count && add_leaf(index, motions, indexed))
        indexed += leaf;
    atomic_store(&index->indexed, indexed);
    atomic_store(&index->extending, false);
    return indexed;
}

span sl_area_index_next(const area_index *index, uint32_t count, uint32_t indexed, box pixels, uint32_t first)
{
    while (first < min_u(indexed, count)) {
        // Start from the largest node that begins here, and descend until one misses the box.
        uint32_t level = 0;
        while (level + 1 < AREA_LEVELS && is_node_boundary(first, level + 1) &&
               first + (1U << level_shift(level + 1)) <= indexed)
            level++;
        for (; !box_is_empty(box_intersect(pixels, index->levels[level].at[first >> level_shift(level)]));
             level--)
            if (level == 0)
                return (span){first, min_u(first + (1U << AREA_LEAF_SHIFT), count)};
        first += 1U << level_shift(level);
    }
    return (span){min_u(first, count), count};
}
