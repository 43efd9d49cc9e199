// Takes, restores and discards the history's checkpoints.
#include "history.h"

enum {
    CHECKPOINT_INTERVAL = 10,              // six checkpoints a second, so that rewinding looks continuous
    MIN_ENTRIES = 8,                       // kept however much memory they take
    MAX_STROKES = HISTORY_MAX_ENTRIES / 4, // so that undo leaves room for a minute of rewind
    MAX_BYTES = 512 << 20                  // the world may grow by this much before old entries are discarded
};

static void discard(history *history, silt_world *world, int index)
{
    silt_checkpoint_release(world, history->entries[index].checkpoint);
    history->count--;
    memmove(&history->entries[index], &history->entries[index + 1],
            (size_t)(history->count - index) * sizeof(history_entry));
}

// Chooses the entry to discard. Periodic entries go before those that undo a stroke.
static int entry_to_discard(const history *history)
{
    int strokes = 0;
    for (int i = 0; i < history->count; i++)
        strokes += history->entries[i].before_stroke;
    for (int i = 0; i < history->count && strokes <= MAX_STROKES; i++)
        if (!history->entries[i].before_stroke)
            return i;
    return 0;
}

static silt_stats stats_of(const silt_world *world)
{
    silt_stats stats = {0};
    silt_world_get_stats(world, &stats, sizeof stats);
    return stats;
}

static silt_status add_entry(history *history, silt_world *world, bool before_stroke)
{
    if (history->count == 0)
        history->baseline_bytes = stats_of(world).memory_bytes;
    // Freed memory may stay in a pool, so the memory figure lags. Shrink the history by only one entry at a
    // time.
    const bool too_large = stats_of(world).memory_bytes > history->baseline_bytes + MAX_BYTES;
    const int max_count = too_large ? SDL_max(history->count - 1, MIN_ENTRIES) : HISTORY_MAX_ENTRIES;
    while (history->count >= max_count)
        discard(history, world, entry_to_discard(history));
    history_entry entry = {.step = stats_of(world).step, .before_stroke = before_stroke};
    const silt_status status = silt_checkpoint_take(world, &entry.checkpoint);
    if (status == SILT_OK)
        history->entries[history->count++] = entry;
    return status;
}

silt_status history_record(history *history, silt_world *world)
{
    const bool is_due =
        history->count == 0 ||
        stats_of(world).step >= history->entries[history->count - 1].step + CHECKPOINT_INTERVAL;
    return is_due ? add_entry(history, world, false) : SILT_OK;
}

silt_status history_begin_stroke(history *history, silt_world *world)
{
    return add_entry(history, world, true);
}

int history_last_stroke(const history *history)
{
    int index = history->count - 1;
    while (index >= 0 && !history->entries[index].before_stroke)
        index--;
    return index;
}

int history_entry_before(const history *history, uint64_t step)
{
    int index = history->count - 1;
    while (index >= 0 && history->entries[index].step >= step)
        index--;
    return index;
}

silt_status history_restore(history *history, silt_world *world, int index)
{
    const silt_status status = silt_checkpoint_restore(world, history->entries[index].checkpoint);
    if (status != SILT_OK)
        return status;
    while (history->count > index + 1)
        discard(history, world, history->count - 1);
    history->entries[index].before_stroke = false;
    return SILT_OK;
}
