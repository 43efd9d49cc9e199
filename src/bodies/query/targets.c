// Running a target query: one index and one search for each priority.
#include "bodies/query/targets.h"

#include "bodies/query/overlap.h"

// Indexing all bodies pays off unless there are this many for each seeker, and for each body in its range.
enum {
    BODIES_PER_SEEKER = 32,
    BODIES_PER_NEARBY = 8
};

static bool add_nearby(void *context, const body *body)
{
    target_query *query = context;
    return query->nearby.count < query->bodies->count / BODIES_PER_NEARBY &&
           ARRAY_PUSH(query->bodies->heap, query->nearby, body->slot);
}

// Lists the bodies that may be in range of a seeker, each once. Returns false if it is better to index them
// all.
static bool list_nearby(target_query *query)
{
    slot_list *nearby = &query->nearby;
    nearby->count = 0;
    if (query->seekers.count > query->bodies->count / BODIES_PER_SEEKER)
        return false;
    for (uint32_t i = 0; i < query->seekers.count; i++) {
        const seeker *seeker = &query->seekers.at[i];
        const box range = box_around(position_from_point(seeker->position), seeker->range + 1);
        if (!sl_bodies_visit_except(query->bodies, BODY_PROJECTILE, range, add_nearby, query))
            return false;
    }
    sl_sort_numbers(nearby->at, nearby->count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < nearby->count; i++)
        if (kept == 0 || nearby->at[i] != nearby->at[kept - 1])
            nearby->at[kept++] = nearby->at[i];
    nearby->count = kept;
    return true;
}

bool sl_target_query_reset_healths(target_query *query, heap *heap, uint32_t slots)
{
    for (uint32_t i = 0; i < query->mortal.count; i++)
        query->healths.at[query->mortal.at[i]] = INFINITY;
    query->mortal.count = 0;
    if (!ARRAY_RESERVE(heap, query->healths, slots))
        return false;
    while (query->healths.count < slots)
        query->healths.at[query->healths.count++] = INFINITY;
    return true;
}

bool sl_target_query_run(target_query *query, const uint32_t masks[SILT_MAX_PRIORITIES])
{
    jobs *jobs = query->bodies->jobs;
    if (!sl_target_index_reserve(&query->target_index, query->bodies))
        return false;
    const slot_list *nearby = list_nearby(query) ? &query->nearby : NULL;
    for (uint32_t priority = 0; priority < SILT_MAX_PRIORITIES; priority++) {
        if (masks[priority] == 0)
            continue;
        sl_target_index_build(&query->target_index, query->bodies, nearby, masks[priority],
                              query->spreads_fire ? query->healths.at : NULL);
        if (query->target_index.slabs.count == 0)
            continue;
        sl_jobs_run(jobs, "targets.seek", PICK_KERNEL(jobs, sl_seek_targets), query,
                    divide_up(query->seekers.count, SEEKERS_PER_BLOCK));
        sl_jobs_run(jobs, "targets.spread", PICK_KERNEL(jobs, sl_spread_fire), query,
                    query->spreads_fire ? 1 : 0);
    }
    return true;
}

void sl_target_query_free(target_query *query, heap *heap)
{
    sl_target_index_free(&query->target_index, heap);
    ARRAY_FREE(heap, query->seekers);
    ARRAY_FREE(heap, query->nearby);
    ARRAY_FREE(heap, query->healths);
    ARRAY_FREE(heap, query->mortal);
}
