// Searching the grid of a body set, and adding and removing its bodies.
#include "bodies/store/set.h"

span sl_set_columns(const body_set *set, uint32_t level, int32_t x0, int32_t x1)
{
    const uint32_t min = column_key(set, level, x0), max = column_key(set, level, x1);
    const column *columns = set->columns.at;
    const uint32_t end = set->levels[level].end_column;
    span found = {set->levels[level].first_column, 0};
    if (found.first == end)
        return (span){end, end};
    // Keys rise by at least one, so a level with few empty columns leaves few places to search.
    const uint32_t lowest = columns[found.first].key, highest = columns[end - 1].key,
                   key = min_u(max_u(min, lowest), highest),
                   last = min_u(found.first + key - lowest, end - 1);
    found.first = end - 1 - min_u(highest - key, end - 1 - found.first);
    for (uint32_t count = last + 1 - found.first; count > 1; count -= count / 2)
        found.first += only_if(columns[found.first + count / 2 - 1].key < min, count / 2);
    found.first += columns[found.first].key < min;
    for (found.end = found.first; found.end < end && columns[found.end].key <= max;)
        found.end++;
    return found;
}

uint32_t sl_set_seek(const body_set *set, uint32_t column, int32_t y)
{
    const span own = {set->columns.at[column].first, set->columns.at[column + 1].first};
    return seek_y(set->y.at, own, y - (GRID_Y_SLACK << GRID_SHIFT), 1);
}

bool sl_set_reserve(body_set *set, heap *heap, uint32_t count)
{
    const uint32_t padded = count + GRID_OVERRUN;
    return ARRAY_RESERVE(heap, set->bodies, count) && ARRAY_RESERVE(heap, set->spare, count) &&
           ARRAY_RESERVE_ZEROED(heap, set->x, padded) && ARRAY_RESERVE_ZEROED(heap, set->y, padded) &&
           ARRAY_RESERVE_ZEROED(heap, set->radius, padded) &&
           ARRAY_RESERVE_ZEROED(heap, set->category, padded) &&
           ARRAY_RESERVE(heap, set->columns, count + 1) && ARRAY_RESERVE(heap, set->keys, count) &&
           ARRAY_RESERVE(heap, set->entries, count) && ARRAY_RESERVE(heap, set->incoming, count) &&
           ARRAY_RESERVE(heap, set->scratch, count) &&
           ARRAY_RESERVE(heap, set->pieces, count / set_piece_size(0) + 1);
}

void sl_set_shrink(body_set *set, heap *heap, uint32_t count)
{
    const uint32_t padded = count + GRID_OVERRUN;
    ARRAY_SHRINK(heap, set->bodies, padded);
    ARRAY_SHRINK(heap, set->spare, padded);
    ARRAY_SHRINK(heap, set->x, padded);
    ARRAY_SHRINK(heap, set->y, padded);
    ARRAY_SHRINK(heap, set->radius, padded);
    ARRAY_SHRINK(heap, set->category, padded);
    ARRAY_SHRINK(heap, set->columns, padded);
    ARRAY_SHRINK(heap, set->keys, padded);
    ARRAY_SHRINK(heap, set->entries, padded);
    ARRAY_SHRINK(heap, set->incoming, padded);
    ARRAY_SHRINK(heap, set->scratch, padded);
}

void sl_set_free(body_set *set, heap *heap)
{
    ARRAY_FREE(heap, set->bodies);
    ARRAY_FREE(heap, set->contact_cache);
    ARRAY_FREE(heap, set->x);
    ARRAY_FREE(heap, set->y);
    ARRAY_FREE(heap, set->radius);
    ARRAY_FREE(heap, set->category);
    ARRAY_FREE(heap, set->columns);
    ARRAY_FREE(heap, set->spare);
    ARRAY_FREE(heap, set->keys);
    ARRAY_FREE(heap, set->entries);
    ARRAY_FREE(heap, set->incoming);
    ARRAY_FREE(heap, set->scratch);
    ARRAY_FREE(heap, set->pieces);
}

uint32_t sl_set_append(body_set *set, const body *body)
{
    set->bodies.at[set->bodies.count] = *body;
    set->class_counts[radius_class(body->radius)]++;
    set->living++;
    set->presorted = false;
    set->shapes += !!(body->flags & BODY_SHAPE);
    set->sensors += !!(body->flags & BODY_SENSOR);
    set->touch_reporters += !!(body->flags & BODY_REPORTS_TOUCHES);
    set->reporting += !!(body->flags & BODY_REPORTS_HITS);
    return set->bodies.count++;
}

void sl_set_remove(body_set *set, uint32_t index)
{
    body *body = &set->bodies.at[index];
    body->flags |= BODY_REMOVED;
    set->class_counts[radius_class(body->radius)]--;
    set->living--;
    set->presorted = false;
    set->shapes -= !!(body->flags & BODY_SHAPE);
    set->sensors -= !!(body->flags & BODY_SENSOR);
    set->touch_reporters -= !!(body->flags & BODY_REPORTS_TOUCHES);
    set->reporting -= !!(body->flags & BODY_REPORTS_HITS);
    if (index < set->sorted)
        set->category.at[index] = 0;
}

bool sl_set_reserve_contacts(body_set *set, heap *heap, uint32_t extra)
{
    if (set->contact_cache.count + extra <= set->contact_cache.capacity)
        return true;
    size_t kept = 0;
    for (uint32_t i = 0; i < set->bodies.count; i++)
        kept += set->bodies.at[i].flags & BODY_REMOVED ? 0 : set->bodies.at[i].cached_count;
    // The spare room is in proportion to the work of packing, so that packing is rare.
    __typeof__(set->contact_cache) packed = {0};
    if (!ARRAY_RESERVE(heap, packed, kept + extra + (kept + set->bodies.count) / 4))
        return false;
    for (uint32_t i = 0; i < set->bodies.count; i++) {
        body *body = &set->bodies.at[i];
        if (body->flags & BODY_REMOVED)
            continue;
        for (uint32_t m = 0; m < body->cached_count; m++)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a cached contact implies a reserve above 0
            packed.at[packed.count + m] = set->contact_cache.at[body->first_cached + m];
        body->first_cached = packed.count;
        packed.count += body->cached_count;
    }
    ARRAY_FREE(heap, set->contact_cache);
    set->contact_cache = packed;
    return true;
}
