// Building the index of candidate targets.
#include "bodies/query/target_index.h"

#include "base/lanes.h"

#include <string.h>

// A slab holds the square root of this many times the number of candidates. Eight neighbours in it then cover
// a patch that is somewhat wider than it is high, and most searches end within two slabs.
static const float SLAB_SHAPE = 12;

// Maps a signed coordinate to an unsigned key of the same order.
static uint64_t sort_key(int32_t coordinate)
{
    return (uint32_t)coordinate ^ 0x80000000U;
}

static void add_candidate(target_index *index, const float *healths, const body *body, int32_t x)
{
    if (healths && healths[body->slot] <= 0)
        return;
    index->points.at[body->slot] = grid_point(body->at);
    index->entries.at[index->entries.count++] = (sort_entry){sort_key(x), body->slot};
}

// All bodies of a grid column are keyed by that column's x. They then come in long runs that are already
// sorted along both axes.
static void add_set(target_index *index, const float *healths, const body_set *set, uint32_t mask)
{
    for (uint32_t i = 0; set->sorted > 0 && i < set->columns.count; i++) {
        const int32_t left = column_left(set, set->columns.at[i]);
        for (uint32_t member = set->columns.at[i].first; member < set->columns.at[i + 1].first; member++)
            if (set->category.at[member] & mask)
                add_candidate(index, healths, &set->bodies.at[member], left);
    }
    for (uint32_t member = set->sorted; member < set->bodies.count; member++) {
        const body *body = &set->bodies.at[member];
        if (body->category & mask && !(body->flags & BODY_REMOVED))
            add_candidate(index, healths, body, position_pixel(body->at).x);
    }
}

static void fill_slab(void *context, uint32_t block)
{
    const target_index *index = context;
    slab *slab = &index->slabs.at[block];
    const span own = slab->members;
    sort_entry *entries = index->entries.at;
    for (uint32_t i = own.first; i < own.end; i++)
        entries[i].key = sort_key(index->points.at[entries[i].value].y);
    sl_sort(entries + own.first, own.end - own.first, index->scratch.at + own.first);
    int32_t left = INT32_MAX, right = INT32_MIN;
    for (uint32_t i = own.first; i < own.end; i++) {
        const uint32_t slot = entries[i].value;
        const cell point = index->points.at[slot];
        index->x.at[i] = point.x;
        index->y.at[i] = point.y;
        index->slots.at[i] = slot;
        index->slab_of_slot.at[slot] = block;
        left = min_i(left, point.x);
        right = max_i(right, point.x);
    }
    slab->left = left;
    slab->right = right;
}

void sl_target_index_build(target_index *index, const bodies *bodies, const slot_list *nearby, uint32_t mask,
                           const float *healths)
{
    index->entries.count = 0;
    for (set_name set = 0; set < SET_PROJECTILES && !nearby; set++)
        add_set(index, healths, &bodies->sets[set], mask);
    for (uint32_t i = 0; nearby && i < nearby->count; i++) {
        const body *body = bodies_at(bodies, (uint32_t)nearby->at[i]);
        if (body->category & mask)
            add_candidate(index, healths, body, position_pixel(body->at).x);
    }
    const uint32_t count = index->entries.count, size = LANES + (uint32_t)sqrtf(SLAB_SHAPE * (float)count);
    sl_sort(index->entries.at, count, index->scratch.at);

    slab *slabs = index->slabs.at;
    index->slabs.count = divide_up(count, size);
    for (uint32_t i = 0; i < index->slabs.count; i++)
        slabs[i].members = block_span(i, size, count);
    sl_jobs_run(bodies->jobs, "targets.roster", fill_slab, index, index->slabs.count);
    // Extend the bounds so that they never decrease from left to right, which the search relies on.
    for (uint32_t i = 1, back = index->slabs.count - 1; i < index->slabs.count; i++, back--) {
        slabs[i].right = max_i(slabs[i].right, slabs[i - 1].right);
        slabs[back - 1].left = min_i(slabs[back - 1].left, slabs[back].left);
    }
}

bool sl_target_index_reserve(target_index *index, const bodies *bodies)
{
    heap *heap = bodies->heap;
    const uint32_t count = bodies->count + LANES, slots = bodies->places.count;
    return ARRAY_RESERVE(heap, index->slabs, count / LANES) && ARRAY_RESERVE_ZEROED(heap, index->x, count) &&
           ARRAY_RESERVE_ZEROED(heap, index->y, count) && ARRAY_RESERVE_ZEROED(heap, index->slots, count) &&
           ARRAY_RESERVE(heap, index->slab_of_slot, slots) && ARRAY_RESERVE(heap, index->points, slots) &&
           ARRAY_RESERVE(heap, index->entries, count) && ARRAY_RESERVE(heap, index->scratch, count);
}

void sl_target_index_free(target_index *index, heap *heap)
{
    ARRAY_FREE(heap, index->slabs);
    ARRAY_FREE(heap, index->x);
    ARRAY_FREE(heap, index->y);
    ARRAY_FREE(heap, index->slots);
    ARRAY_FREE(heap, index->slab_of_slot);
    ARRAY_FREE(heap, index->entries);
    ARRAY_FREE(heap, index->scratch);
    ARRAY_FREE(heap, index->points);
}

void sl_target_index_remove(const target_index *index, uint32_t slot)
{
    span *members = &index->slabs.at[index->slab_of_slot.at[slot]].members;
    uint32_t place = seek_y(index->y.at, *members, index->points.at[slot].y, 1);
    while (index->slots.at[place] != slot)
        place++;
    const size_t bytes = (--members->end - place) * sizeof(uint32_t);
    memmove(index->x.at + place, index->x.at + place + 1, bytes);
    memmove(index->y.at + place, index->y.at + place + 1, bytes);
    memmove(index->slots.at + place, index->slots.at + place + 1, bytes);
}
