// Running a target query: one index and one search for each priority.
#include "bodies/query/targets.h"

bool sl_target_query_run(target_query *query, const uint32_t masks[SILT_MAX_PRIORITIES])
{
    jobs *jobs = query->bodies->jobs;
    if (!sl_target_index_reserve(&query->target_index, query->bodies))
        return false;
    for (uint32_t priority = 0; priority < SILT_MAX_PRIORITIES; priority++) {
        if (masks[priority] == 0)
            continue;
        sl_target_index_build(&query->target_index, query->bodies, masks[priority],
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
    ARRAY_FREE(heap, query->healths);
}
