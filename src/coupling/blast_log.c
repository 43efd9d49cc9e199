// Queuing blasts, and turning them into events.
#include "coupling/blast_log.h"

bool sl_blast_log_reserve(blast_log *log, heap *heap, uint32_t hit_count)
{
    return ARRAY_RESERVE(heap, log->blasts, (size_t)log->blasts.count + 1) &&
           ARRAY_RESERVE(heap, log->hits, (size_t)log->hits.count + hit_count);
}

void sl_blast_log_add(blast_log *log, logged_blast blast, const silt_blast_hit *hits)
{
    log->blasts.at[log->blasts.count++] = blast;
    for (uint32_t i = 0; i < blast.hit_count; i++)
        log->hits.at[log->hits.count++] = hits[i];
}

bool sl_blast_log_report(blast_log *log, heap *heap, event_array *events)
{
    sl_blast_log_free(log, heap);
    if (log->blasts.count == 0)
        return true;
    if (!ARRAY_RESERVE(heap, *events, (size_t)events->count + log->blasts.count) ||
        !ARRAY_RESIZE(heap, log->first_hits, log->blasts.count))
        return false;
    for (uint32_t i = 0, first_hit = 0; i < log->blasts.count; i++) {
        const logged_blast *blast = &log->blasts.at[i];
        events->at[events->count++] = (silt_event){.kind = SILT_EVENT_BLAST,
                                                   .material = blast->material,
                                                   .point = position_to_point(blast->center),
                                                   .radius = blast->radius,
                                                   .reached = blast->hit_count};
        log->first_hits.at[i] = first_hit;
        first_hit += blast->hit_count;
    }
    log->blasts.count = 0;
    SWAP(log->hits, log->reported_hits);
    return true;
}

// The sort is stable, so the blasts are one run in the order of the log. The number of one follows from how
// many come after it.
const silt_blast_hit *sl_blast_log_hits(const blast_log *log, const event_array *events, uint32_t index)
{
    uint32_t end = index + 1;
    for (uint32_t limit = events->count; end < limit;) {
        const uint32_t middle = end + (limit - end) / 2;
        if (events->at[middle].kind == SILT_EVENT_BLAST)
            end = middle + 1;
        else
            limit = middle;
    }
    return &log->reported_hits.at[log->first_hits.at[log->first_hits.count - (end - index)]];
}

void sl_blast_log_free(blast_log *log, heap *heap)
{
    ARRAY_FREE(heap, log->reported_hits);
    ARRAY_FREE(heap, log->first_hits);
}
