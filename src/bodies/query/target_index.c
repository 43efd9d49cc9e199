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

static void enlist(hunt *hunt, const body *body, int32_t x)
{
    roster *roster = &hunt->roster;
    if (hunt->spreads && hunt->healths.at[body->slot] <= 0)
        return;
    roster->points.at[body->slot] = grid_point(body->at);
    roster->entries.at[roster->entries.count++] = (keyed){rising(x), body->slot};
}

// A column's bodies all get its x, so that they come in long runs that are sorted along both axes.
static void gather(hunt *hunt, const body_set *set, uint32_t mask)
{
    for (uint32_t i = 0; set->sorted > 0 && i < set->columns.count; i++) {
        const int32_t left = column_left(set, set->columns.at[i]);
        for (uint32_t index = set->columns.at[i].first; index < set->columns.at[i + 1].first; index++)
            if (set->category.at[index] & mask)
                enlist(hunt, &set->bodies.at[index], left);
    }
    for (uint32_t index = set->sorted; index < set->bodies.count; index++) {
        const body *body = &set->bodies.at[index];
        if (body->category & mask && !(body->flags & BODY_GONE))
            enlist(hunt, body, position_pixel(body->at).x);
    }
}

static void fill_slab(void *context, uint32_t block)
{
    const roster *roster = context;
    slab *slab = &roster->slabs.at[block];
    const span own = slab->members;
    keyed *entries = roster->entries.at;
    for (uint32_t i = own.first; i < own.end; i++)
        entries[i].key = rising(roster->points.at[entries[i].value].y);
    sl_sort(entries + own.first, own.end - own.first, roster->scratch.at + own.first);
    int32_t left = INT32_MAX, right = INT32_MIN;
    for (uint32_t i = own.first; i < own.end; i++) {
        const uint32_t slot = entries[i].value;
        const cell point = roster->points.at[slot];
        roster->x.at[i] = point.x;
        roster->y.at[i] = point.y;
        roster->slots.at[i] = slot;
        roster->homes.at[slot] = block;
        left = min_i(left, point.x);
        right = max_i(right, point.x);
    }
    slab->left = left;
    slab->right = right;
}

static void draw_up(hunt *hunt, uint32_t mask)
{
    roster *roster = &hunt->roster;
    roster->entries.count = 0;
    for (set_name set = 0; set < SET_FLYING; set++)
        gather(hunt, &hunt->bodies->sets[set], mask);
    const uint32_t count = roster->entries.count, size = LANES + (uint32_t)sqrtf(SLAB_SHAPE * (float)count);
    sl_sort(roster->entries.at, count, roster->scratch.at);

    slab *slabs = roster->slabs.at;
    roster->slabs.count = divide_up(count, size);
    for (uint32_t i = 0; i < roster->slabs.count; i++)
        slabs[i].members = block_span(i, size, count);
    sl_jobs_run(hunt->bodies->jobs, "targets.roster", fill_slab, roster, roster->slabs.count);
    for (uint32_t i = 1, back = roster->slabs.count - 1; i < roster->slabs.count; i++, back--) {
        slabs[i].right = max_i(slabs[i].right, slabs[i - 1].right);
        slabs[back - 1].left = min_i(slabs[back - 1].left, slabs[back].left);
    }
}

static bool reserve(roster *roster, const bodies *bodies)
{
    heap *heap = bodies->heap;
    const uint32_t count = bodies->count + LANES, slots = bodies->places.count;
    return ARRAY_RESERVE(heap, roster->slabs, count / LANES) &&
           ARRAY_RESERVE_ZEROED(heap, roster->x, count) && ARRAY_RESERVE_ZEROED(heap, roster->y, count) &&
           ARRAY_RESERVE_ZEROED(heap, roster->slots, count) && ARRAY_RESERVE(heap, roster->homes, slots) &&
           ARRAY_RESERVE(heap, roster->points, slots) && ARRAY_RESERVE(heap, roster->entries, count) &&
           ARRAY_RESERVE(heap, roster->scratch, count);
}

bool sl_hunt(hunt *hunt, const uint32_t masks[SILT_MAX_PRIORITIES])
{
    jobs *jobs = hunt->bodies->jobs;
    if (!reserve(&hunt->roster, hunt->bodies))
        return false;
    for (uint32_t priority = 0; priority < SILT_MAX_PRIORITIES; priority++) {
        if (masks[priority] == 0)
            continue;
        draw_up(hunt, masks[priority]);
        if (hunt->roster.slabs.count == 0)
            continue;
        sl_jobs_run(jobs, "targets.seek", PICK_KERNEL(jobs, sl_seek_targets), hunt,
                    divide_up(hunt->seekers.count, SEEKERS_PER_BLOCK));
        sl_jobs_run(jobs, "targets.spread", PICK_KERNEL(jobs, sl_spread_fire), hunt, hunt->spreads);
    }
    return true;
}

void sl_hunt_free(hunt *hunt, heap *heap)
{
    ARRAY_FREE(heap, hunt->roster.slabs);
    ARRAY_FREE(heap, hunt->roster.x);
    ARRAY_FREE(heap, hunt->roster.y);
    ARRAY_FREE(heap, hunt->roster.slots);
    ARRAY_FREE(heap, hunt->roster.homes);
    ARRAY_FREE(heap, hunt->roster.entries);
    ARRAY_FREE(heap, hunt->roster.scratch);
    ARRAY_FREE(heap, hunt->roster.points);
    ARRAY_FREE(heap, hunt->seekers);
    ARRAY_FREE(heap, hunt->healths);
}
