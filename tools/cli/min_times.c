// Updates and extends a series of minimum times.
#include "cli/min_times.h"

#include <stdlib.h>

// If memory runs out, the later times of the series are returned as they were measured.
uint64_t min_times_update(min_times *times, uint64_t ns)
{
    const size_t index = times->next++;
    if (index < times->count) {
        if (ns < times->items[index])
            times->items[index] = ns;
        return times->items[index];
    }
    if (index == times->capacity) {
        uint64_t *grown = realloc(times->items, (2 * index + 1) * sizeof *grown);
        if (grown) {
            times->items = grown;
            times->capacity = 2 * index + 1;
        }
    }
    if (index == times->count && index < times->capacity)
        times->items[times->count++] = ns;
    return ns;
}
