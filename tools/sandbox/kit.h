// Small helpers that the whole sandbox uses.
#pragma once

#include "common/basics.h"

#include <SDL.h>
#include <math.h>
#include <silt/silt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_SIZE = 4096
};

static inline double seconds_now(void)
{
    return (double)monotonic_ns() / 1e9;
}

static inline double distance_between(silt_point a, silt_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static inline const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Gives `items`, moved if need be, with room for `count` and at least one. Without memory it gives null,
// and `items` stays as it was.
static inline void *with_room(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (items && count <= *capacity)
        return items;
    const size_t wanted = count + count / 2 + 1;
    void *grown = realloc(items, wanted * item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}
