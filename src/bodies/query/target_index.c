// Drawing up the roster of candidates for a mask.
#include "base/lanes.h"
#include "bodies/query/targets.h"

// With the square root of this many times the candidates in a slab, eight neighbours in it cover a patch that
// is somewhat wider than high, and most searches end within two slabs.
static const float SLAB_SHAPE = 12;

static uint64_t rising(int32_t coordinate)
{
    return (uint32_t)coordinate ^ 0x80000000U;
}

static void enlist(target_query *target_query, const body *body, int32_t x)
{
    target_index *target_index = &target_query->target_index;
    if (target_query->spreads_fire && target_query->healths.at[body->slot] <= 0)
        return;
    target_index->points.at[body->slot] = grid_point(body->at);
    target_index->entries.at[target_index->entries.count++] = (sort_entry){rising(x), body->slot};
}

// A column's bodies all get its x, so that they come in long runs that are sorted along both axes.
static void gather(target_query *target_query, const body_set *set, uint32_t mask)
{
    for (uint32_t i = 0; set->sorted > 0 && i < set->columns.count; i++) {
        const int32_t left = column_left(set, set->columns.at[i]);
        for (uint32_t index = set->columns.at[i].first; index < set->columns.at[i + 1].first; index++)
            if (set->category.at[index] & mask)
                enlist(target_query, &set->bodies.at[index], left);
    }
    for (uint32_t index = set->sorted; index < set->bodies.count; index++) {
        const body *body = &set->bodies.at[index];
        if (body->category & mask && !(body->flags & BODY_REMOVED))
            enlist(target_query, body, position_pixel(body->at).x);
    }
}

static void fill_slab(void *context, uint32_t block)
{
    const target_index *target_index = context;
    slab *slab = &target_index->slabs.at[block];
    const span own = slab->members;
    sort_entry *entries = target_index->entries.at;
    for (uint32_t i = own.first; i < own.end; i++)
        entries[i].key = rising(target_index->points.at[entries[i].value].y);
    sl_sort(entries + own.first, own.end - own.first, target_index->scratch.at + own.first);
    int32_t left = INT32_MAX, right = INT32_MIN;
    for (uint32_t i = own.first; i < own.end; i++) {
        const uint32_t slot = entries[i].value;
        const cell point = target_index->points.at[slot];
        target_index->x.at[i] = point.x;
        target_index->y.at[i] = point.y;
        target_index->slots.at[i] = slot;
        target_index->homes.at[slot] = block;
        left = min_i(left, point.x);
        right = max_i(right, point.x);
    }
    slab->left = left;
    slab->right = right;
}

static void draw_up(target_query *target_query, uint32_t mask)
{
    target_index *target_index = &target_query->target_index;
    target_index->entries.count = 0;
    for (set_name set = 0; set < SET_PROJECTILES; set++)
        gather(target_query, &target_query->bodies->sets[set], mask);
    const uint32_t count = target_index->entries.count,
                   size = LANES + (uint32_t)sqrtf(SLAB_SHAPE * (float)count);
    sl_sort(target_index->entries.at, count, target_index->scratch.at);

    slab *slabs = target_index->slabs.at;
    target_index->slabs.count = divide_up(count, size);
    for (uint32_t i = 0; i < target_index->slabs.count; i++)
        slabs[i].members = block_span(i, size, count);
    sl_jobs_run(target_query->bodies->jobs, "targets.roster", fill_slab, target_index,
                target_index->slabs.count);
    for (uint32_t i = 1, back = target_index->slabs.count - 1; i < target_index->slabs.count; i++, back--) {
        slabs[i].right = max_i(slabs[i].right, slabs[i - 1].right);
        slabs[back - 1].left = min_i(slabs[back - 1].left, slabs[back].left);
    }
}

static bool reserve(target_index *target_index, const bodies *bodies)
{
    heap *heap = bodies->heap;
    const uint32_t count = bodies->count + LANES, slots = bodies->places.count;
    return ARRAY_RESERVE(heap, target_index->slabs, count / LANES) &&
           ARRAY_RESERVE_ZEROED(heap, target_index->x, count) &&
           ARRAY_RESERVE_ZEROED(heap, target_index->y, count) &&
           ARRAY_RESERVE_ZEROED(heap, target_index->slots, count) &&
           ARRAY_RESERVE(heap, target_index->homes, slots) &&
           ARRAY_RESERVE(heap, target_index->points, slots) &&
           ARRAY_RESERVE(heap, target_index->entries, count) &&
           ARRAY_RESERVE(heap, target_index->scratch, count);
}

bool sl_target_query_run(target_query *target_query, const uint32_t masks[SILT_MAX_PRIORITIES])
{
    jobs *jobs = target_query->bodies->jobs;
    if (!reserve(&target_query->target_index, target_query->bodies))
        return false;
    for (uint32_t priority = 0; priority < SILT_MAX_PRIORITIES; priority++) {
        if (masks[priority] == 0)
            continue;
        draw_up(target_query, masks[priority]);
        if (target_query->target_index.slabs.count == 0)
            continue;
        sl_jobs_run(jobs, "targets.seek", PICK_KERNEL(jobs, sl_seek_targets), target_query,
                    divide_up(target_query->seekers.count, SEEKERS_PER_BLOCK));
        sl_jobs_run(jobs, "targets.spread", PICK_KERNEL(jobs, sl_spread_fire), target_query,
                    target_query->spreads_fire);
    }
    return true;
}

void sl_target_query_free(target_query *target_query, heap *heap)
{
    ARRAY_FREE(heap, target_query->target_index.slabs);
    ARRAY_FREE(heap, target_query->target_index.x);
    ARRAY_FREE(heap, target_query->target_index.y);
    ARRAY_FREE(heap, target_query->target_index.slots);
    ARRAY_FREE(heap, target_query->target_index.homes);
    ARRAY_FREE(heap, target_query->target_index.entries);
    ARRAY_FREE(heap, target_query->target_index.scratch);
    ARRAY_FREE(heap, target_query->target_index.points);
    ARRAY_FREE(heap, target_query->seekers);
    ARRAY_FREE(heap, target_query->healths);
}
