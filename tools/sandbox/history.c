// Taking, restoring and forgetting checkpoints.
#include "history.h"

enum {
    STEPS_APART = 10,
    MIN_MOMENTS = 8,
    MAX_STROKES = HISTORY_MAX_MOMENTS / 4, // so that undo leaves room for a minute of rewind
    MAX_BYTES = 512 << 20                  // by which the world may grow before moments are forgotten
};

static void forget(history *history, silt_world *world, int place)
{
    silt_checkpoint_release(world, history->moments[place].checkpoint);
    history->count--;
    memmove(&history->moments[place], &history->moments[place + 1],
            (size_t)(history->count - place) * sizeof(moment));
}

// Time passes by itself, so its moments go before the user's strokes do.
static int least_missed(const history *history)
{
    int strokes = 0;
    for (int i = 0; i < history->count; i++)
        strokes += history->moments[i].before_stroke;
    for (int i = 0; i < history->count && strokes <= MAX_STROKES; i++)
        if (!history->moments[i].before_stroke)
            return i;
    return 0;
}

static silt_stats stats_of(const silt_world *world)
{
    silt_stats stats = {0};
    silt_world_get_stats(world, &stats, sizeof stats);
    return stats;
}

static silt_status keep(history *history, silt_world *world, bool before_stroke)
{
    if (history->count == 0)
        history->first_bytes = stats_of(world).memory_bytes;
    // Freed memory may be pooled rather than given back, so the history shrinks by one moment at a time.
    const bool too_large = stats_of(world).memory_bytes > history->first_bytes + MAX_BYTES;
    const int most = too_large ? SDL_max(history->count - 1, MIN_MOMENTS) : HISTORY_MAX_MOMENTS;
    while (history->count >= most)
        forget(history, world, least_missed(history));
    moment moment = {.step = stats_of(world).step, .before_stroke = before_stroke};
    const silt_status status = silt_checkpoint_take(world, &moment.checkpoint);
    if (status == SILT_OK)
        history->moments[history->count++] = moment;
    return status;
}

silt_status history_pass_time(history *history, silt_world *world)
{
    const bool is_due = history->count == 0 ||
                        stats_of(world).step >= history->moments[history->count - 1].step + STEPS_APART;
    return is_due ? keep(history, world, false) : SILT_OK;
}

silt_status history_begin_stroke(history *history, silt_world *world)
{
    return keep(history, world, true);
}

int history_last_stroke(const history *history)
{
    int place = history->count - 1;
    while (place >= 0 && !history->moments[place].before_stroke)
        place--;
    return place;
}

int history_moment_before(const history *history, uint64_t step)
{
    int place = history->count - 1;
    while (place >= 0 && history->moments[place].step >= step)
        place--;
    return place;
}

silt_status history_go_back(history *history, silt_world *world, int place)
{
    const silt_status status = silt_checkpoint_restore(world, history->moments[place].checkpoint);
    if (status != SILT_OK)
        return status;
    while (history->count > place + 1)
        forget(history, world, history->count - 1);
    history->moments[place].before_stroke = false;
    return SILT_OK;
}
