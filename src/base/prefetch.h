// Asking for memory ahead of its use. A function that does nothing else must be a LANE_FUNCTION, which is
// always inlined: GCC takes it for one without effects, and drops its calls.
#pragma once

#include "base/heap.h"
#include "base/lanes.h"

// Fetches the cache line some bytes after an item, which may lie beyond its array.
LANE_FUNCTION void prefetch_beyond(const void *item, size_t bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)item + bytes)); // NOLINT(performance-no-int-to-ptr)
}

// The same for all the lines of `size` bytes.
LANE_FUNCTION void prefetch_run_beyond(const void *item, size_t bytes, size_t size)
{
    for (size_t line = 0; line < size; line += CACHE_LINE)
        prefetch_beyond(item, bytes + line);
}
