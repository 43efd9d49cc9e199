// Cutting the awake bodies into bands, and finding the passes in which bands can be solved side by side.
#include "bodies/solver/bands.h"

#include "bodies/solver/stepper.h"

#include <string.h>

// There should be enough bands to feed many cores, but none so small that its batches are mostly empty. The
// sizes are in bodies.
enum {
    WANTED_BANDS = 256,
    SMALLEST_BAND = 80,
    FEW_BANDS = 8, // to get this many, a band may be smaller by as much as its bodies cost more than circles
    LARGEST_BAND = 2048,
    SHARED_PASSES = 64 // a band that fits none of these gets a pass to itself
};

// Returns the level whose next column is furthest left.
static uint32_t leftmost_level(const body_set *set, const uint32_t next[MAX_LEVELS])
{
    uint32_t best = 0;
    int32_t best_left = INT32_MAX;
    for (uint32_t level = 0; level < set->level_count; level++) {
        if (next[level] == set->levels[level].end_column)
            continue;
        const int32_t left = column_left(set, set->columns.at[next[level]]);
        if (left < best_left) {
            best = level;
            best_left = left;
        }
    }
    return best;
}

bool sl_cut_bands(stepper *stepper)
{
    heap *heap = stepper->bodies->heap;
    const body_set *set = awake_set(stepper);
    const uint32_t count = set->bodies.count, columns = set->columns.count;
    const uint32_t smallest =
        min_u(max_u(count / FEW_BANDS, set_equivalent_count(set, SMALLEST_BAND)), SMALLEST_BAND);
    const uint32_t size = min_u(max_u(count / WANTED_BANDS, smallest), LARGEST_BAND);
    if (!ARRAY_RESIZE(heap, stepper->column_order, columns) ||
        !ARRAY_RESIZE(heap, stepper->column_band, columns) ||
        !ARRAY_RESIZE(heap, stepper->column_extents, columns) ||
        !ARRAY_RESERVE_ZEROED(heap, stepper->bands, count / size + 2))
        return false;

    uint32_t next[MAX_LEVELS] = {0};
    for (uint32_t level = 0; level < set->level_count; level++)
        next[level] = set->levels[level].first_column;
    uint32_t bands = 0, held = size;
    for (uint32_t i = 0; i < columns; i++) {
        const uint32_t column = next[leftmost_level(set, next)]++;
        if (held >= size) {
            stepper->bands.at[bands].left = column_left(set, set->columns.at[column]);
            stepper->bands.at[bands].columns.first = i;
            stepper->bands.at[bands].ground = count + bands;
            bands++;
            held = 0;
        }
        held += set->columns.at[column + 1].first - set->columns.at[column].first;
        stepper->column_order.at[i] = column;
        stepper->column_band.at[column] = bands - 1;
        stepper->bands.at[bands - 1].columns.end = i + 1;
        stepper->bands.at[bands - 1].body_count = held;
    }
    stepper->bands.count = bands;
    return true;
}

// Gives each band the first pass in which no other band writes to the bodies that it touches. Returns the
// number of passes.
static uint32_t assign_passes(stepper *stepper)
{
    uint64_t *uses = stepper->pass_uses.at;
    memset(uses, 0, stepper->bands.count * sizeof *uses);
    uint32_t passes = 0;
    for (uint32_t i = 0; i < stepper->bands.count; i++) {
        band *band = &stepper->bands.at[i];
        if (band->contacts.count == 0)
            continue;
        uint64_t taken = 0;
        for (uint32_t touched = band->touches.first; touched < band->touches.end; touched++)
            taken |= uses[touched];
        band->pass = ~taken ? (uint32_t)lowest_bit(~taken) : max_u(passes, SHARED_PASSES);
        const uint64_t first_free = ~taken & (taken + 1);
        for (uint32_t touched = band->touches.first; touched < band->touches.end; touched++)
            uses[touched] |= first_free;
        passes = max_u(passes, band->pass + 1);
    }
    return passes;
}

bool sl_schedule_bands(stepper *stepper)
{
    heap *heap = stepper->bodies->heap;
    const uint32_t bands = stepper->bands.count;
    if (!ARRAY_RESERVE(heap, stepper->pass_uses, bands) ||
        !ARRAY_RESERVE(heap, stepper->schedule, 2 * (bands + 1)) ||
        !ARRAY_RESERVE(heap, stepper->pass_ends, bands))
        return false;
    stepper->pass_ends.count = assign_passes(stepper);

    uint32_t scheduled = 0, contacts = 0;
    for (uint32_t pass = 0; pass < stepper->pass_ends.count; pass++) {
        for (uint32_t i = 0; i < bands; i++) {
            band *band = &stepper->bands.at[i];
            if (band->contacts.count == 0 || band->pass != pass)
                continue;
            stepper->schedule.at[scheduled++] = i;
            band->first_cached = contacts;
            contacts += band->contacts.count + 1; // with a place for the impulses of unused lanes
        }
        stepper->pass_ends.at[pass] = scheduled;
    }
    stepper->schedule.count = scheduled;

    body_set *awake = awake_set(stepper);
    if (!ARRAY_RESERVE(heap, awake->contact_cache,
                       contacts + stepper->bodies->sets[SET_ASLEEP].contact_cache.count))
        return false;
    awake->contact_cache.count = contacts;
    return true;
}

bool sl_bodies_band(const bodies *bodies, uint32_t index, int32_t *left)
{
    if (index >= bodies->stepper->bands.count)
        return false;
    *left = bodies->stepper->bands.at[index].left;
    return true;
}
