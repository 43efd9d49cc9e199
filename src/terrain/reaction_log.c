// Entries arrive in an order that depends on the threads, so only sums of integers are made of them.
#include "terrain/reaction_log.h"

#include "platform/thread.h"

void sl_reaction_log_add(reaction_log *log, heap *heap, cell at, reactant first, reactant second)
{
    if (first.material > second.material || (first.material == second.material && first.into > second.into))
        SWAP(first, second);
    const uint64_t materials = first.material << 24 | second.material << 16 | first.into << 8 | second.into;
    while (atomic_flag_test_and_set_explicit(&log->busy, memory_order_acquire))
        sl_thread_yield();
    (void)ARRAY_PUSH(heap, log->entries, (sort_entry){materials << 32 | (uint32_t)at.x, (uint32_t)at.y});
    atomic_flag_clear_explicit(&log->busy, memory_order_release);
}

void sl_reaction_log_sort(reaction_log *log, heap *heap)
{
    if (!ARRAY_RESERVE(heap, log->scratch, log->entries.count))
        log->entries.count = 0;
    if (log->entries.count > 1)
        sl_sort(log->entries.at, log->entries.count, log->scratch.at);
}

bool sl_reaction_log_next(const reaction_log *log, box pixels, uint32_t *cursor, silt_reaction_tally *tally)
{
    uint32_t materials = 0, count = 0;
    int64_t sum_x = 0, sum_y = 0;
    for (; *cursor < log->entries.count; ++*cursor) {
        const sort_entry entry = log->entries.at[*cursor];
        const cell at = {(int32_t)(uint32_t)entry.key, (int32_t)entry.value};
        if (count > 0 && entry.key >> 32 != materials)
            break;
        if (!box_holds(pixels, at))
            continue;
        materials = (uint32_t)(entry.key >> 32);
        count++;
        sum_x += at.x;
        sum_y += at.y;
    }
    if (count == 0)
        return false;
    *tally = (silt_reaction_tally){.between = {materials >> 24, materials >> 16 & 0xff},
                                   .into = {materials >> 8 & 0xff, materials & 0xff},
                                   .count = count,
                                   .center = {(double)sum_x / count + 0.5, (double)sum_y / count + 0.5}};
    return true;
}

void sl_reaction_log_free(reaction_log *log, heap *heap)
{
    ARRAY_FREE(heap, log->entries);
    ARRAY_FREE(heap, log->scratch);
}
